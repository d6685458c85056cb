package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.check;
import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.basaltdb.bench.measure.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;

/** Counters, conditions, batches and durabilities. */
final class WriteLines {
  private static final int BATCH = 100;
  private static final int BATCH_THREADS = 4;
  private static final byte[] GUARD = toBytes("guard");
  private static final byte[] MIDDLE = {5};

  /** Conditions test {@code operand OP stored}; each of these passes on {@link #MIDDLE}. */
  private static final List<Map.Entry<CompareOperator, byte[]>> PASSING =
      List.of(
          Map.entry(CompareOperator.LESS, new byte[] {4}),
          Map.entry(CompareOperator.LESS_OR_EQUAL, MIDDLE),
          Map.entry(CompareOperator.EQUAL, MIDDLE),
          Map.entry(CompareOperator.NOT_EQUAL, new byte[] {4}),
          Map.entry(CompareOperator.GREATER_OR_EQUAL, MIDDLE),
          Map.entry(CompareOperator.GREATER, new byte[] {6}));

  private static final Fixture COUNTERS = Fixture.empty("counters");
  private static final Fixture WRITTEN = Fixture.empty("written");
  private static final Fixture GUARDED =
      Fixture.of(
          "guarded",
          family -> family,
          Fixture.eachRow(
              row -> List.of(Fixture.standardRow(row, 0).addColumn(family(), GUARD, MIDDLE))));

  private WriteLines() {}

  static List<Line> all(StockClient client) {
    return List.of(
        client.pointLine("write/increment", COUNTERS, WriteLines::increment),
        client.pointLine(
            "write/hot-counter", COUNTERS, (table, row) -> increment(table, Fixture.ROWS)),
        client.pointLine(
            "write/append",
            COUNTERS,
            (table, row) -> {
              Append append = new Append(key(row)).addColumn(family(), qualifier(1), toBytes(row));
              expect(1, table.append(append).size(), "cells");
            }),
        client.pointLine(
            "write/check-operators",
            GUARDED,
            (table, row) -> {
              var test = PASSING.get(row % PASSING.size());
              putIf(
                  table,
                  row,
                  CheckAndMutate.newBuilder(key(row))
                      .ifMatches(family(), GUARD, test.getKey(), test.getValue()));
            }),
        client.pointLine(
            "write/check-filter",
            GUARDED,
            (table, row) -> {
              var filter =
                  new SingleColumnValueFilter(family(), GUARD, CompareOperator.EQUAL, MIDDLE);
              putIf(table, row, CheckAndMutate.newBuilder(key(row)).ifMatches(filter));
            }),
        client.pointLine(
            "write/row-mutations",
            WRITTEN,
            (table, row) -> {
              Delete delete = new Delete(key(row)).addColumns(family(), GUARD);
              table.mutateRow(RowMutations.of(List.of(Fixture.oneColumn(row), delete)));
            }),
        client.line(
            "write/batch-100-puts",
            BATCH_THREADS,
            WRITTEN,
            (table, row) -> table.put(batchOfPuts())),
        client.line(
            "write/batch-100-gets",
            BATCH_THREADS,
            Fixture.PLAIN,
            (table, row) -> Reads.getAny(table, BATCH, Fixture.ROWS)),
        client.line("write/batch-fails-in-part", BATCH_THREADS, WRITTEN, WriteLines::failInPart),
        durability(client, "write/skip-wal", Durability.SKIP_WAL),
        durability(client, "write/async-wal", Durability.ASYNC_WAL),
        durability(client, "write/sync-wal", Durability.SYNC_WAL),
        durability(client, "write/fsync-wal", Durability.FSYNC_WAL));
  }

  private static void increment(Table table, int row) throws IOException {
    check(table.incrementColumnValue(key(row), family(), qualifier(0), 1) > 0, "a count");
  }

  private static void putIf(Table table, int row, CheckAndMutate.Builder condition)
      throws IOException {
    check(
        table.checkAndMutate(condition.build(Fixture.oneColumn(row))).isSuccess(),
        "the condition to pass");
  }

  private static void failInPart(Table table, int row) throws IOException, InterruptedException {
    List<Put> puts = new ArrayList<>(batchOfPuts());
    puts.set(0, new Put(key(row)).addColumn(toBytes("absent"), GUARD, MIDDLE));
    int failures = 0;
    try {
      table.batch(puts, new Object[BATCH]);
    } catch (RetriesExhaustedWithDetailsException e) {
      failures = e.getNumExceptions();
    }
    expect(1, failures, "failures");
  }

  private static Line durability(StockClient client, String name, Durability durability) {
    return client.pointLine(
        name, WRITTEN, (table, row) -> table.put(Fixture.oneColumn(row).setDurability(durability)));
  }

  private static List<Put> batchOfPuts() {
    return ThreadLocalRandom.current()
        .ints(BATCH, 0, Fixture.ROWS)
        .mapToObj(Fixture::oneColumn)
        .toList();
  }
}
