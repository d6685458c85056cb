package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.Result;
import java.util.Arrays;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Counts a task's cells, and its rows even if they come in pieces. */
final class RowTally {
  private final Counter rows;
  private final Counter cells;
  private byte @Nullable [] lastRow;

  RowTally(TaskAttemptContext task) {
    rows = task.getCounter(Count.ROWS);
    cells = task.getCounter(Count.CELLS);
  }

  void add(Result piece) {
    byte[] row = piece.getRow();
    rows.increment(Arrays.equals(row, lastRow) ? 0 : 1);
    cells.increment(piece.size());
    lastRow = row;
  }
}
