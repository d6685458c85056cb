package io.basaltdb.store.query;

import io.basaltdb.proto.Allowance;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.CellView;
import io.basaltdb.store.HeldMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a row's cells, kept until a filter has seen the whole row. Its views and bytes serve
 * one row after another, so rows that are rejected leave no garbage.
 */
final class HeldRow {
  private static final int MAX_CHUNK_BYTES = 256 * 1024;

  /** What a view itself takes on the heap. */
  private static final int VIEW_BYTES = 72;

  private static final int VIEWS_PER_CHARGE = 64;

  private final HeldMemory memory;
  private List<CellView> views = new ArrayList<>();
  private byte[] chunk = CellView.NO_BYTES;
  private int chunkUsed;
  private int count;
  private int taken;
  private long sizeBytes;

  HeldRow(Allowance allowance) {
    memory = new HeldMemory(allowance);
  }

  void clear() {
    if (memory.bytes() > 4 * MAX_CHUNK_BYTES) {
      views = new ArrayList<>();
      chunk = CellView.NO_BYTES;
      memory.giveBackAll();
    }
    chunkUsed = 0;
    count = 0;
    taken = 0;
    sizeBytes = 0;
  }

  /** Copies the cell, with an empty value unless {@code withValue}. */
  void add(CellView cell, boolean withValue) throws CallException {
    int valueLength = withValue ? cell.valueLength : 0;
    int bytes = cell.qualifierLength + valueLength;
    if (chunk.length - chunkUsed < bytes) {
      int size = Math.max(bytes, Math.min(2 * chunk.length + 1024, MAX_CHUNK_BYTES));
      memory.take(size);
      chunk = new byte[size];
      chunkUsed = 0;
    }
    if (count == views.size()) {
      if (count % VIEWS_PER_CHARGE == 0) {
        memory.take(VIEWS_PER_CHARGE * VIEW_BYTES);
      }
      views.add(new CellView());
    }
    CellView copy = views.get(count++);
    copy.row = cell.row;
    copy.family = cell.family;
    copy.timestamp = cell.timestamp;
    copy.type = cell.type;
    copy.ttlMillis = cell.ttlMillis;
    copy.setQualifier(chunk, chunkUsed, cell.qualifierLength);
    append(cell.qualifierArray, cell.qualifierOffset, cell.qualifierLength);
    copy.setValue(chunk, chunkUsed, valueLength);
    if (withValue) {
      append(cell.valueArray, cell.valueOffset, valueLength);
    }
    sizeBytes += VIEW_BYTES + bytes;
  }

  void retain(Predicate<CellView> wanted) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (wanted.test(views.get(i))) {
        views.set(i, views.set(kept++, views.get(i)));
      }
    }
    count = kept;
  }

  /** Keeps the order within each family. */
  void sortByFamily() {
    views.subList(0, count).sort((one, other) -> Arrays.compareUnsigned(one.family, other.family));
  }

  boolean isEmpty() {
    return count == 0;
  }

  long sizeBytes() {
    return sizeBytes;
  }

  /** The next cell. After the last, the row is cleared. */
  @Nullable CellView take() {
    if (taken < count) {
      return views.get(taken++);
    }
    clear();
    return null;
  }

  private void append(byte[] array, int offset, int length) {
    System.arraycopy(array, offset, chunk, chunkUsed, length);
    chunkUsed += length;
  }
}
