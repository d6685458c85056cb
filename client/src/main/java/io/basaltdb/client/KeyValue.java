package io.basaltdb.client;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A cell in the wire's layout, as a slice of an array that nobody changes.
 *
 * <pre>
 * int32 size of the rest | int32 key size | int32 value size | key | value
 * key: int16 row size | row | int8 family size | family | qualifier | int64 timestamp | int8 type
 * </pre>
 */
public final class KeyValue implements Cell {
  /** The order of a table: row, family, qualifier, then newest first and markers before values. */
  public static final Comparator<Cell> COMPARATOR =
      Comparator.comparing(Cell::getRow, Bytes.BYTES_COMPARATOR)
          .thenComparing(
              (left, right) ->
                  CellUtil.compareColumn(left, right.getFamily(), right.getQualifier()))
          .thenComparing((left, right) -> Long.compare(right.getTimestamp(), left.getTimestamp()))
          .thenComparingInt(cell -> -cell.getTypeByte());

  private static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int KEY_AT = 3 * Integer.BYTES;
  private static final int KEY_OVERHEAD = Short.BYTES + 1 + Long.BYTES + 1;

  private final byte[] bytes;
  private final int start;

  KeyValue(byte[] bytes, int start) {
    this.bytes = bytes;
    this.start = start;
  }

  public KeyValue(byte[] row, byte[] family, byte @Nullable [] qualifier, byte @Nullable [] value) {
    this(row, family, qualifier, HConstants.LATEST_TIMESTAMP, value);
  }

  public KeyValue(
      byte[] row,
      byte[] family,
      byte @Nullable [] qualifier,
      long timestamp,
      byte @Nullable [] value) {
    this(row, family, qualifier, timestamp, Type.Put, value);
  }

  public KeyValue(
      byte[] row,
      byte[] family,
      byte @Nullable [] qualifier,
      long timestamp,
      Type type,
      byte @Nullable [] value) {
    this(new byte[size(Operation.checkRow(row), family, orEmpty(qualifier), orEmpty(value))], 0);
    write(bytes, 0, row, family, orEmpty(qualifier), timestamp, type, orEmpty(value));
  }

  /** The cell itself if it is a KeyValue, else a copy. */
  public static KeyValue of(Cell cell) {
    return cell instanceof KeyValue same
        ? same
        : new KeyValue(
            cell.getRow(),
            cell.getFamily(),
            cell.getQualifier(),
            cell.getTimestamp(),
            cell.getType(),
            cell.getValue());
  }

  static byte[] orEmpty(byte @Nullable [] bytes) {
    return bytes == null ? HConstants.EMPTY_BYTE_ARRAY : bytes;
  }

  static int size(byte[] row, byte[] family, byte[] qualifier, byte[] value) {
    if (family.length > Byte.MAX_VALUE) {
      throw new IllegalArgumentException(
          "A family name has at most 127 bytes, and this one has " + family.length);
    }
    return KEY_AT + KEY_OVERHEAD + row.length + family.length + qualifier.length + value.length;
  }

  /** The size of the cell that starts there. */
  static int sizeAt(byte[] bytes, int start) {
    return Integer.BYTES + (int) INT.get(bytes, start);
  }

  static void write(
      byte[] target,
      int start,
      byte[] row,
      byte[] family,
      byte[] qualifier,
      long timestamp,
      Type type,
      byte[] value) {
    int keySize = KEY_OVERHEAD + row.length + family.length + qualifier.length;
    INT.set(target, start, 2 * Integer.BYTES + keySize + value.length);
    INT.set(target, start + Integer.BYTES, keySize);
    INT.set(target, start + 2 * Integer.BYTES, value.length);
    SHORT.set(target, start + KEY_AT, (short) row.length);
    int at = Bytes.putBytes(target, start + KEY_AT + Short.BYTES, row, 0, row.length);
    target[at] = (byte) family.length;
    at = Bytes.putBytes(target, at + 1, family, 0, family.length);
    at = Bytes.putBytes(target, at, qualifier, 0, qualifier.length);
    LONG.set(target, at, timestamp);
    target[at + Long.BYTES] = type.getCode();
    Bytes.putBytes(target, at + Long.BYTES + 1, value, 0, value.length);
  }

  /** Views of the {@code count} cells at the start of a block. */
  static KeyValue[] all(byte[] block, int count) {
    KeyValue[] cells = new KeyValue[count];
    int at = 0;
    for (int i = 0; i < count; i++) {
      cells[i] = new KeyValue(block, at);
      at += sizeAt(block, at);
    }
    return cells;
  }

  int size() {
    return sizeAt(bytes, start);
  }

  int copyTo(byte[] target, int offset) {
    return Bytes.putBytes(target, offset, bytes, start, size());
  }

  /** The array that holds the cell, among other things. */
  public byte[] getBuffer() {
    return bytes;
  }

  /** The bytes of the key, the value and their two sizes. */
  public int getLength() {
    return size() - Integer.BYTES;
  }

  public boolean isDelete() {
    return CellUtil.isDelete(this);
  }

  @Override
  public byte[] getRowArray() {
    return bytes;
  }

  @Override
  public int getRowOffset() {
    return start + KEY_AT + Short.BYTES;
  }

  @Override
  public short getRowLength() {
    return (short) SHORT.get(bytes, start + KEY_AT);
  }

  @Override
  public byte[] getFamilyArray() {
    return bytes;
  }

  @Override
  public int getFamilyOffset() {
    return getRowOffset() + getRowLength() + 1;
  }

  @Override
  public byte getFamilyLength() {
    return bytes[getFamilyOffset() - 1];
  }

  @Override
  public byte[] getQualifierArray() {
    return bytes;
  }

  @Override
  public int getQualifierOffset() {
    return getFamilyOffset() + getFamilyLength();
  }

  @Override
  public int getQualifierLength() {
    return getValueOffset() - Long.BYTES - 1 - getQualifierOffset();
  }

  @Override
  public byte[] getValueArray() {
    return bytes;
  }

  @Override
  public int getValueOffset() {
    return start + KEY_AT + (int) INT.get(bytes, start + Integer.BYTES);
  }

  @Override
  public int getValueLength() {
    return (int) INT.get(bytes, start + 2 * Integer.BYTES);
  }

  @Override
  public long getTimestamp() {
    return (long) LONG.get(bytes, getValueOffset() - Long.BYTES - 1);
  }

  @Override
  public byte getTypeByte() {
    return bytes[getValueOffset() - 1];
  }

  /** As in HBase, cells are equal if their keys are, whatever their values. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyValue cell && COMPARATOR.compare(this, cell) == 0;
  }

  @Override
  public int hashCode() {
    return ByteBuffer.wrap(bytes, start + KEY_AT, getValueOffset() - start - KEY_AT).hashCode();
  }

  @Override
  public String toString() {
    long timestamp = getTimestamp();
    return "%s/%s:%s/%s/%s/vlen=%d"
        .formatted(
            Bytes.toStringBinary(getRow()),
            Bytes.toStringBinary(getFamily()),
            Bytes.toStringBinary(getQualifier()),
            timestamp == HConstants.LATEST_TIMESTAMP
                ? "LATEST_TIMESTAMP"
                : Long.toString(timestamp),
            getType(),
            getValueLength());
  }
}
