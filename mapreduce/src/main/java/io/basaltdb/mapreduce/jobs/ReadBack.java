package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.AccessDeniedException;
import io.basaltdb.client.BufferedMutator;
import io.basaltdb.client.Bytes;
import io.basaltdb.client.Cell;
import io.basaltdb.client.Get;
import io.basaltdb.client.HColumnDescriptor;
import io.basaltdb.client.KeepDeletedCells;
import io.basaltdb.client.Mutation;
import io.basaltdb.client.Put;
import io.basaltdb.client.Result;
import io.basaltdb.client.RetriesExhaustedWithDetailsException;
import io.basaltdb.client.Table;
import io.basaltdb.client.filter.KeyOnlyFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows that a task wrote and that a delete hides, where the server cannot rule that out:
 * in HBase, and where deleted versions are kept and so may push out an older one.
 *
 * <p>A cell is hidden if its column shows nothing as new. Cells that a TTL or the task's own
 * markers may explain are left out.
 */
final class ReadBack {
  private static final int BATCH_CELLS = 10_000;
  private static final long BATCH_BYTES = 4 << 20;

  /** Allows for the time until the check, and for the server's clock. */
  private static final long EXPIRY_MARGIN_MILLIS = TimeUnit.MINUTES.toMillis(10);

  private record Written(Get get, List<Cell> cells) {}

  private final Table table;
  private final BufferedMutator writer;
  private final TaskAttemptContext task;

  /** The TTLs of the families to check. */
  private final Map<byte[], Long> ttlMillis = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  private final List<Written> batch = new ArrayList<>();
  private int batchCells;
  private long batchBytes;
  private byte @Nullable [] markedRow;
  private long markedTimestamp;
  private byte @Nullable [] lastHiddenRow;

  ReadBack(Table table, BufferedMutator writer, boolean restores, TaskAttemptContext task)
      throws IOException {
    this.table = table;
    this.writer = writer;
    this.task = task;
    for (HColumnDescriptor family : table.getTableDescriptor().getFamilies()) {
      if (!restores || family.getKeepDeletedCells() != KeepDeletedCells.FALSE) {
        ttlMillis.put(
            family.getName(),
            family.getTimeToLive() == Integer.MAX_VALUE
                ? Long.MAX_VALUE
                : TimeUnit.SECONDS.toMillis(family.getTimeToLive()));
      }
    }
  }

  /** Takes each mutation after the writer has. A row's markers come before the Puts they cover. */
  void add(Mutation mutation) throws IOException {
    if (ttlMillis.isEmpty()) {
      return;
    }
    if (!Arrays.equals(mutation.getRow(), markedRow)) {
      markedRow = mutation.getRow();
      markedTimestamp = -1;
    }
    Written written =
        new Written(new Get(mutation.getRow()).setFilter(new KeyOnlyFilter()), new ArrayList<>());
    long checkMillis = System.currentTimeMillis() + EXPIRY_MARGIN_MILLIS;
    for (List<Cell> cells : mutation.getFamilyCellMap().values()) {
      for (Cell cell : cells) {
        Long ttl = ttlMillis.get(cell.getFamily());
        if (!(mutation instanceof Put)) {
          markedTimestamp = Math.max(markedTimestamp, cell.getTimestamp());
        } else if (ttl != null
            && cell.getTimestamp() > markedTimestamp
            && checkMillis - cell.getTimestamp() < Math.min(ttl, mutation.getTTL())) {
          written.get().addColumn(cell.getFamily(), cell.getQualifier());
          written.cells().add(cell);
        }
      }
    }
    if (!written.cells().isEmpty()) {
      batch.add(written);
      batchCells += written.cells().size();
      batchBytes += mutation.heapSize();
    }
    if (batchCells >= BATCH_CELLS || batchBytes >= BATCH_BYTES) {
      run();
    }
  }

  /** Checks what has been added since the last time. */
  void run() throws IOException {
    writer.flush();
    try {
      Result[] rows = table.get(batch.stream().map(Written::get).toList());
      for (int i = 0; i < rows.length; i++) {
        byte[] row = batch.get(i).get().getRow();
        if (isHidden(batch.get(i), rows[i]) && !Arrays.equals(row, lastHiddenRow)) {
          lastHiddenRow = row;
          task.getCounter(Count.HIDDEN_ROWS).increment(1);
        }
      }
    } catch (IOException e) {
      if (!isDenial(e)) {
        throw e;
      }
      task.getCounter(Count.UNCHECKED_CELLS).increment(batchCells);
    }
    batch.clear();
    batchCells = 0;
    batchBytes = 0;
  }

  private static boolean isHidden(Written written, Result row) {
    for (Cell cell : written.cells()) {
      Cell shown = row.getColumnLatestCell(cell.getFamily(), cell.getQualifier());
      if (shown == null || shown.getTimestamp() < cell.getTimestamp()) {
        return true;
      }
    }
    return false;
  }

  private static boolean isDenial(IOException e) {
    return e instanceof AccessDeniedException
        || (e instanceof RetriesExhaustedWithDetailsException each
            && each.getCauses().stream().allMatch(AccessDeniedException.class::isInstance));
  }
}
