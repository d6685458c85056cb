package io.basaltdb.proto;

import io.netty.buffer.ByteBuf;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

/**
 * The layouts of a cell block, which is cells back to back with no count. Each cell is:
 *
 * <pre>
 * int32 bytes that follow | int32 key length | int32 value length | key | value | [tags]
 * key  = int16 row length | row | int8 family length | family | qualifier | int64 time | int8 type
 * tags = uint16 length | see {@link CellTags}
 * </pre>
 *
 * <p>{@link CellBlockReader} reads both.
 */
public enum CellCodec {
  KEY_VALUE("org.apache.hadoop.hbase.codec.KeyValueCodec"),
  /** Also carries a cell's own TTL. */
  KEY_VALUE_WITH_TAGS("org.apache.hadoop.hbase.codec.KeyValueCodecWithTags");

  static final int LENGTHS_BYTES = 3 * Integer.BYTES;
  static final int KEY_TAIL_BYTES = Long.BYTES + Byte.BYTES;
  static final int KEY_OVERHEAD_BYTES = Short.BYTES + Byte.BYTES + KEY_TAIL_BYTES;

  private static final VarHandle SHORT = bigEndian(short[].class);
  private static final VarHandle INT = bigEndian(int[].class);
  private static final VarHandle LONG = bigEndian(long[].class);

  private final String className;

  CellCodec(String className) {
    this.className = className;
  }

  public static Optional<CellCodec> ofClassName(String className) {
    return Arrays.stream(values()).filter(codec -> codec.className.equals(className)).findFirst();
  }

  public String className() {
    return className;
  }

  /** The bytes that {@link #write} adds for this cell. */
  public int sizeOf(CellView cell) {
    int tagBytes = writesTags(cell) ? Short.BYTES + CellTags.TTL_TAG_BYTES : 0;
    return LENGTHS_BYTES + keyLength(cell) + cell.valueLength + tagBytes;
  }

  /** Appends the cell, whose row and family must fit their length fields. */
  public void write(CellView cell, ByteBuf block) {
    int size = sizeOf(cell);
    block.ensureWritable(size);
    if (block.hasArray()) {
      write(cell, block.array(), block.arrayOffset() + block.writerIndex());
      block.writerIndex(block.writerIndex() + size);
    } else {
      byte[] bytes = new byte[size];
      write(cell, bytes, 0);
      block.writeBytes(bytes);
    }
  }

  /** Writes the cell at an offset with room for {@link #sizeOf} bytes, and returns its end. */
  public int write(CellView cell, byte[] block, int offset) {
    int at = writeBeforeValue(cell, block, offset);
    at = put(block, at, cell.valueArray, cell.valueOffset, cell.valueLength);
    return writeAfterValue(cell, block, at);
  }

  /** The first part of {@link #write}, for a caller that places the value itself. */
  public int writeBeforeValue(CellView cell, byte[] block, int offset) {
    INT.set(block, offset, sizeOf(cell) - Integer.BYTES);
    INT.set(block, offset + Integer.BYTES, keyLength(cell));
    INT.set(block, offset + 2 * Integer.BYTES, cell.valueLength);
    int at = offset + LENGTHS_BYTES;
    SHORT.set(block, at, (short) cell.row.length);
    at = put(block, at + Short.BYTES, cell.row, 0, cell.row.length);
    block[at] = (byte) cell.family.length;
    at = put(block, at + Byte.BYTES, cell.family, 0, cell.family.length);
    at = put(block, at, cell.qualifierArray, cell.qualifierOffset, cell.qualifierLength);
    LONG.set(block, at, cell.timestamp);
    block[at + Long.BYTES] = cell.type.code();
    return at + KEY_TAIL_BYTES;
  }

  /** The last part of {@link #write}. */
  public int writeAfterValue(CellView cell, byte[] block, int at) {
    if (!writesTags(cell)) {
      return at;
    }
    SHORT.set(block, at, (short) CellTags.TTL_TAG_BYTES);
    return put(block, at + Short.BYTES, CellTags.ofTtl(cell.ttlMillis), 0, CellTags.TTL_TAG_BYTES);
  }

  private boolean writesTags(CellView cell) {
    return this == KEY_VALUE_WITH_TAGS && cell.ttlMillis != CellView.NO_TTL;
  }

  private static int keyLength(CellView cell) {
    return KEY_OVERHEAD_BYTES + cell.row.length + cell.family.length + cell.qualifierLength;
  }

  private static int put(byte[] block, int at, byte[] array, int offset, int length) {
    System.arraycopy(array, offset, block, at, length);
    return at + length;
  }

  private static VarHandle bigEndian(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.BIG_ENDIAN);
  }
}
