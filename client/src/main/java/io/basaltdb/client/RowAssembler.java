package io.basaltdb.client;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the pieces in which servers send rows into the Results that a scan asked for.
 *
 * <p>Invariant: no cell is handed out twice or skipped, even if the scanner is reopened in mid-row.
 */
final class RowAssembler {
  private final int batch;
  private final boolean allowPartial;
  private final long rowLimit;
  private final List<KeyValue> held = new ArrayList<>();
  private long rows;

  /** The row whose end has not been seen. */
  private byte @Nullable [] openRow;

  /** The last cell of the open row that was handed out. */
  private @Nullable KeyValue handedOut;

  private boolean replaying;

  RowAssembler(Scan scan) {
    batch = scan.getBatch() > 0 ? scan.getBatch() : Integer.MAX_VALUE;
    allowPartial = scan.getAllowPartialResults();
    rowLimit = scan.getLimit() > 0 ? scan.getLimit() : Long.MAX_VALUE;
  }

  long rowsWanted() {
    return rowLimit - rows;
  }

  /**
   * Whether a part of a row was handed out, so that a new scanner must start with that row again.
   */
  boolean isInMidRow() {
    return handedOut != null;
  }

  void add(Result piece, List<Result> out) {
    if (!piece.isEmpty() && openRow != null && !CellUtil.matchingRows(piece.first(), openRow)) {
      endRow(out);
    }
    if (piece.isEmpty() || rowsWanted() == 0) {
      return;
    }
    boolean more = piece.mayHaveMoreCellsInRow();
    if (openRow == null && !more && piece.size() <= batch) {
      out.add(piece);
      rows++;
      return;
    }
    openRow = piece.getRow();
    for (KeyValue cell : piece.raw()) {
      replaying =
          replaying && handedOut != null && KeyValue.COMPARATOR.compare(cell, handedOut) <= 0;
      if (!replaying) {
        held.add(cell);
      }
    }
    while (held.size() > batch || (more && held.size() == batch)) {
      handOut(batch, true, out);
    }
    if (!more) {
      endRow(out);
    } else if (allowPartial) {
      handOut(held.size(), true, out);
    }
  }

  /** The open row, if any, has no more cells. */
  void endRow(List<Result> out) {
    if (openRow != null) {
      handOut(held.size(), false, out);
      rows++;
      openRow = null;
      handedOut = null;
    }
  }

  /** A new scanner will send the open row from its start. */
  void restart() {
    held.clear();
    replaying = true;
    openRow = handedOut == null ? null : openRow;
  }

  private void handOut(int count, boolean more, List<Result> out) {
    if (count > 0) {
      List<KeyValue> cells = held.subList(0, count);
      out.add(Result.create(cells, more));
      handedOut = cells.get(count - 1);
      cells.clear();
    }
  }
}
