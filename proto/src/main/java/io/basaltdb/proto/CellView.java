package io.basaltdb.proto;

import java.util.Arrays;

/**
 * A movable window on one cell's bytes, so that hot paths need no object per cell.
 *
 * <p>Whoever hands out a view owns it and moves it on; a receiver that keeps the cell takes a
 * {@link #copy}. Nobody writes into the arrays while a view points at them.
 */
public class CellView {
  /** The timestamp that stands for "the server's time". */
  public static final long LATEST_TIMESTAMP = Long.MAX_VALUE;

  /** The {@link #ttlMillis} of a cell with no lifetime of its own. */
  public static final long NO_TTL = Long.MAX_VALUE;

  public static final byte[] NO_BYTES = {};

  public byte[] row = NO_BYTES;
  public byte[] family = NO_BYTES;
  public byte[] qualifierArray = NO_BYTES;
  public int qualifierOffset;
  public int qualifierLength;
  public long timestamp;
  public CellType type = CellType.PUT;
  public byte[] valueArray = NO_BYTES;
  public int valueOffset;
  public int valueLength;

  /** The cell's own lifetime, counted from its timestamp. */
  public long ttlMillis = NO_TTL;

  /** Delete markers written before this moment do not hide the Put. See {@link Restores}. */
  public long since;

  /** A view of whole arrays, which it does not copy. */
  public static CellView of(
      byte[] row, byte[] family, byte[] qualifier, long timestamp, CellType type, byte[] value) {
    CellView cell = new CellView();
    cell.row = row;
    cell.family = family;
    cell.setQualifier(qualifier, 0, qualifier.length);
    cell.timestamp = timestamp;
    cell.type = type;
    cell.setValue(value, 0, value.length);
    return cell;
  }

  public final void setQualifier(byte[] array, int offset, int length) {
    qualifierArray = array;
    qualifierOffset = offset;
    qualifierLength = length;
  }

  public final void setValue(byte[] array, int offset, int length) {
    valueArray = array;
    valueOffset = offset;
    valueLength = length;
  }

  /** A new array that holds the qualifier. */
  public final byte[] qualifier() {
    return Arrays.copyOfRange(qualifierArray, qualifierOffset, qualifierOffset + qualifierLength);
  }

  /** A new array that holds the value. */
  public final byte[] value() {
    byte[] value = new byte[valueLength];
    System.arraycopy(valueArray, valueOffset, value, 0, valueLength);
    return value;
  }

  /** Compares this cell's qualifier with the given one, as unsigned bytes. */
  public final int compareQualifier(byte[] array, int offset, int length) {
    return Arrays.compareUnsigned(
        qualifierArray,
        qualifierOffset,
        qualifierOffset + qualifierLength,
        array,
        offset,
        offset + length);
  }

  public final int compareQualifier(byte[] qualifier) {
    return compareQualifier(qualifier, 0, qualifier.length);
  }

  public final int compareQualifier(CellView other) {
    return compareQualifier(other.qualifierArray, other.qualifierOffset, other.qualifierLength);
  }

  /** A view that stays valid. It shares the row and family arrays, which are never reused. */
  public final CellView copy() {
    CellView copy = of(row, family, qualifier(), timestamp, type, value());
    copy.ttlMillis = ttlMillis;
    copy.since = since;
    return copy;
  }
}
