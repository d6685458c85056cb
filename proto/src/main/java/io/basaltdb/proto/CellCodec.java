package io.basaltdb.proto;

import io.netty.buffer.ByteBuf;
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
    int at = block.writerIndex();
    block.setLong(at, ((long) (size - Integer.BYTES) << Integer.SIZE) | keyLength(cell));
    block.setInt(at + Long.BYTES, cell.valueLength);
    at += LENGTHS_BYTES;
    block.setShort(at, cell.row.length);
    at = put(block, at + Short.BYTES, cell.row, 0, cell.row.length);
    block.setByte(at, cell.family.length);
    at = put(block, at + Byte.BYTES, cell.family, 0, cell.family.length);
    at = put(block, at, cell.qualifierArray, cell.qualifierOffset, cell.qualifierLength);
    block.setLong(at, cell.timestamp);
    block.setByte(at + Long.BYTES, cell.type.code());
    at = put(block, at + KEY_TAIL_BYTES, cell.valueArray, cell.valueOffset, cell.valueLength);
    block.writerIndex(at);
    if (writesTags(cell)) {
      block.writeShort(CellTags.TTL_TAG_BYTES).writeBytes(CellTags.ofTtl(cell.ttlMillis));
    }
  }

  private boolean writesTags(CellView cell) {
    return this == KEY_VALUE_WITH_TAGS && cell.ttlMillis != CellView.NO_TTL;
  }

  private static int keyLength(CellView cell) {
    return KEY_OVERHEAD_BYTES + cell.row.length + cell.family.length + cell.qualifierLength;
  }

  private static int put(ByteBuf block, int at, byte[] array, int offset, int length) {
    block.setBytes(at, array, offset, length);
    return at + length;
  }
}
