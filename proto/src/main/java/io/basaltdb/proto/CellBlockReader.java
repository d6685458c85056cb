package io.basaltdb.proto;

import static io.basaltdb.proto.CellCodec.KEY_OVERHEAD_BYTES;
import static io.basaltdb.proto.CellCodec.KEY_TAIL_BYTES;
import static io.basaltdb.proto.CellCodec.LENGTHS_BYTES;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads a cell block in either {@link CellCodec} layout, checking every length.
 *
 * <p>Qualifiers and values are not copied: the views point into the block. Neighbouring cells share
 * the arrays of an equal row or family. A cell that is refused for its contents is still passed, so
 * the cells after it can be read. Threads: one at a time.
 */
public final class CellBlockReader {
  private final byte[] array;
  private final ByteBuffer numbers;
  private final int end;
  private int position;
  private byte[] row = CellView.NO_BYTES;
  private byte[] family = CellView.NO_BYTES;

  public CellBlockReader(byte[] array, int offset, int length) {
    this.array = array;
    this.numbers = ByteBuffer.wrap(array);
    this.position = offset;
    this.end = offset + length;
  }

  public boolean hasNext() {
    return position < end;
  }

  /** The most cells that can be left. */
  public int mostCells() {
    return (end - position) / (LENGTHS_BYTES + KEY_OVERHEAD_BYTES);
  }

  /** The next cell, in a view of its own. */
  public CellView next() throws CallException {
    CellView cell = new CellView();
    next(cell);
    return cell;
  }

  /** Moves the view to the next cell. */
  public void next(CellView cell) throws CallException {
    int start = position;
    int cellEnd = advance();
    int keyLength = numbers.getInt(start + Integer.BYTES);
    int valueLength = numbers.getInt(start + 2 * Integer.BYTES);
    int keyStart = start + LENGTHS_BYTES;
    if (keyLength < KEY_OVERHEAD_BYTES
        || valueLength < 0
        || (long) keyLength + valueLength > cellEnd - keyStart) {
      throw malformed("a cell's key and value do not fit its length");
    }
    int keyEnd = keyStart + keyLength;
    readKey(cell, keyStart, keyEnd);
    cell.setValue(array, keyEnd, valueLength);
    int tagsStart = keyEnd + valueLength;
    cell.ttlMillis = tagsStart == cellEnd ? CellView.NO_TTL : readTtl(tagsStart, cellEnd);
  }

  /** The next cells, each in a view of its own. All are passed even if one is refused. */
  public List<CellView> take(int count) throws CallException {
    if (count < 0 || count > mostCells()) {
      throw malformed("it lacks the " + count + " cells that the message counts");
    }
    int start = position;
    List<CellView> cells = new ArrayList<>(count);
    try {
      while (cells.size() < count) {
        cells.add(next());
      }
      return cells;
    } catch (CallException refusal) {
      position = start;
      skip(count);
      throw refusal;
    }
  }

  public void skip(int count) throws CallException {
    for (int i = 0; i < count; i++) {
      advance();
    }
  }

  /** Steps over one cell and gives its end. */
  private int advance() throws CallException {
    if (end - position < LENGTHS_BYTES) {
      throw malformed("it has fewer cells than the message counts");
    }
    int length = numbers.getInt(position);
    if (length < LENGTHS_BYTES - Integer.BYTES || length > end - position - Integer.BYTES) {
      throw malformed("a cell claims " + length + " bytes");
    }
    position += Integer.BYTES + length;
    return position;
  }

  private void readKey(CellView cell, int start, int keyEnd) throws CallException {
    int qualifierEnd = keyEnd - KEY_TAIL_BYTES;
    int rowStart = start + Short.BYTES;
    int rowEnd = rowStart + numbers.getShort(start);
    if (rowEnd < rowStart || rowEnd >= qualifierEnd) {
      throw malformed("a cell's row does not fit its key");
    }
    int familyStart = rowEnd + Byte.BYTES;
    int familyEnd = familyStart + array[rowEnd];
    if (familyEnd < familyStart || familyEnd > qualifierEnd) {
      throw malformed("a cell's family does not fit its key");
    }
    row = sameOrCopy(row, rowStart, rowEnd);
    family = sameOrCopy(family, familyStart, familyEnd);
    cell.row = row;
    cell.family = family;
    cell.setQualifier(array, familyEnd, qualifierEnd - familyEnd);
    cell.timestamp = numbers.getLong(qualifierEnd);
    cell.type = WireCells.typeOf(array[keyEnd - 1]);
  }

  private long readTtl(int start, int cellEnd) throws CallException {
    int length = cellEnd - start - Short.BYTES;
    if (length < 0 || length != Short.toUnsignedInt(numbers.getShort(start))) {
      throw malformed("a cell's tags do not fit its length");
    }
    return CellTags.ttlMillis(ByteBuffer.wrap(array, start + Short.BYTES, length));
  }

  private byte[] sameOrCopy(byte[] previous, int from, int to) {
    return Arrays.equals(previous, 0, previous.length, array, from, to)
        ? previous
        : Arrays.copyOfRange(array, from, to);
  }

  private static CallException malformed(String reason) {
    return new CallException(ErrorKind.DO_NOT_RETRY, "The cell block is malformed: " + reason);
  }
}
