package io.basaltdb.regionserver.region;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.CellType;
import io.basaltdb.proto.CellView;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.Printable;
import io.basaltdb.regionserver.region.Mutation.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a write that depends on its row comes to: plain cells, whose timestamps are either
 * given or LATEST. It changes nothing, so it can be abandoned and tried again.
 */
final class Resolution {
  private static final Comparator<CellView> BY_COLUMN =
      (left, right) -> {
        int order = Arrays.compareUnsigned(left.family, right.family);
        return order != 0 ? order : left.compareQualifier(right);
      };

  /** What to write; nothing if the condition failed or the call was seen before. */
  final List<CellView> cells = new ArrayList<>();

  final List<CellView> results = new ArrayList<>();
  final boolean processed;

  private final PendingView view;
  private final WriteChecks checks;
  private final byte[] row;
  private final long nowMillis;

  /** A conditional Put is stamped no earlier than the cell that it checked. */
  private long putTimestamp = CellView.LATEST_TIMESTAMP;

  /**
   * @param nowMillis no later than the millisecond that the write will be stamped with
   */
  Resolution(RowWrite write, PendingView view, WriteChecks checks, long nowMillis)
      throws IOException {
    this.view = view;
    this.checks = checks;
    this.nowMillis = nowMillis;
    row = write.row();
    List<CellView> firstResults = write.nonce == null ? null : view.resultsFor(write.nonce);
    if (firstResults != null) {
      results.addAll(firstResults);
      processed = true;
      return;
    }
    processed = write.condition == null || holds(write.condition);
    if (processed) {
      for (Mutation mutation : write.mutations) {
        switch (mutation.kind) {
          case PUT -> resolvePut(mutation);
          case DELETE -> resolveDelete(mutation);
          case INCREMENT, APPEND -> resolveDeltas(mutation);
        }
      }
      results.sort(BY_COLUMN);
    }
  }

  private boolean holds(Condition condition) throws IOException {
    if (!(condition instanceof ColumnCondition column)) {
      OptionalLong matched = view.passes(((Condition.Matching) condition).test());
      matched.ifPresent(this::liftPutsTo);
      return matched.isPresent();
    }
    CellView wanted =
        CellView.of(row, column.family, column.qualifier, 0, CellType.PUT, CellView.NO_BYTES);
    CellView stored =
        view.newest(List.of(wanted), column.minTimestamp, column.maxTimestampExclusive, false)
            .get(0);
    if (stored != null) {
      liftPutsTo(stored.timestamp);
    }
    return column.holdsFor(stored);
  }

  /** A conditional Put is never older than the cell that was checked. */
  private void liftPutsTo(long checkedTimestamp) {
    if (checkedTimestamp > nowMillis) {
      putTimestamp = checkedTimestamp;
    }
  }

  private void resolvePut(Mutation put) {
    for (CellView cell : put.cells) {
      boolean lifted =
          cell.timestamp == CellView.LATEST_TIMESTAMP && putTimestamp != cell.timestamp;
      cells.add(lifted ? restamped(cell, putTimestamp) : cell);
    }
  }

  private void resolveDelete(Mutation delete) throws IOException {
    List<CellView> open = new ArrayList<>();
    for (CellView cell : delete.cells) {
      (WriteChecks.deletesNewestVersion(cell) ? open : cells).add(cell);
    }
    open.sort(BY_COLUMN);
    List<@Nullable CellView> versions = view.newest(open, 0, Long.MAX_VALUE, true);
    for (int i = 0; i < open.size(); i++) {
      CellView version = versions.get(i);
      cells.add(version == null ? open.get(i) : restamped(open.get(i), version.timestamp));
    }
  }

  private void resolveDeltas(Mutation mutation) throws IOException {
    List<CellView> deltas = new ArrayList<>(mutation.cells);
    deltas.sort(BY_COLUMN);
    List<@Nullable CellView> olds =
        view.newest(deltas, mutation.minTimestamp, mutation.maxTimestampExclusive, false);
    for (int i = 0; i < deltas.size(); i++) {
      CellView old = olds.get(i);
      CellView cell = deltas.get(i).copy();
      cell.row = row;
      if (old != null) {
        byte[] value = mutation.kind == Kind.INCREMENT ? sum(old, cell) : joined(old, cell);
        cell.setValue(value, 0, value.length);
        // Not old + 1 as a rule: a hot counter would run ahead of the clock and of any Delete.
        cell.timestamp =
            old.timestamp > nowMillis
                ? Math.min(old.timestamp + 1, CellView.LATEST_TIMESTAMP - 1)
                : CellView.LATEST_TIMESTAMP;
        cell.ttlMillis = cell.ttlMillis == CellView.NO_TTL ? old.ttlMillis : cell.ttlMillis;
        checks.checkSize(row, cell);
      }
      cells.add(cell);
      if (mutation.returnsResults) {
        results.add(cell);
      }
    }
  }

  private byte[] sum(CellView old, CellView delta) throws CallException {
    if (old.valueLength != Long.BYTES) {
      throw new CallException(
          ErrorKind.DO_NOT_RETRY,
          "Column %s:%s of row %s is not a counter: its value has %d bytes, and a counter has 8"
              .formatted(
                  Printable.of(old.family),
                  Printable.of(old.qualifier()),
                  Printable.of(row),
                  old.valueLength));
    }
    long sum =
        ByteBuffer.wrap(old.valueArray).getLong() + ByteBuffer.wrap(delta.valueArray).getLong();
    return ByteBuffer.allocate(Long.BYTES).putLong(sum).array();
  }

  private static byte[] joined(CellView old, CellView tail) {
    byte[] value = Arrays.copyOf(old.valueArray, old.valueLength + tail.valueLength);
    System.arraycopy(tail.valueArray, 0, value, old.valueLength, tail.valueLength);
    return value;
  }

  private static CellView restamped(CellView cell, long timestamp) {
    CellView copy = cell.copy();
    copy.timestamp = timestamp;
    return copy;
  }
}
