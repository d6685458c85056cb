package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.check;
import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static io.basaltdb.bench.measure.Rows.value;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Rows;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;

/** The big table of standard rows, in four regions. */
final class MainTable {
  private static final int REGIONS = 4;
  private static final int LOADERS = 4;
  private static final int WRITE_BATCH = 500;
  private static final int READ_BATCH = 100;
  private static final int HOT_ROWS = 4;

  /** A prime above any row count, so that stepping by it visits every row once, scattered. */
  private static final long STRIDE = 2_654_435_761L;

  private final StockClient client;
  private final int rows;
  private final TableName name = TableName.valueOf(Rows.MAIN_TABLE);

  /** Refers to the table that an earlier suite loaded. */
  MainTable(StockClient client, int rows) {
    this.client = client;
    this.rows = rows;
  }

  static MainTable create(StockClient client, int rows) throws IOException {
    byte[][] splits =
        IntStream.range(1, REGIONS).mapToObj(i -> key(rows / REGIONS * i)).toArray(byte[][]::new);
    client.create(Rows.MAIN_TABLE, List.of(ColumnFamilyDescriptorBuilder.of(family())), splits);
    return new MainTable(client, rows);
  }

  Table open() throws IOException {
    return client.connection().getTable(name);
  }

  /** Writes batches of whole rows for so long, and returns how many rows. */
  long overwriteFor(Duration time, Runnable acknowledged) throws Exception {
    long end = System.nanoTime() + time.toNanos();
    Connection connection = client.connection();
    Callable<Long> writer =
        () -> {
          long written = 0;
          try (Table table = connection.getTable(name)) {
            do {
              table.put(
                  ThreadLocalRandom.current()
                      .ints(WRITE_BATCH, 0, rows)
                      .mapToObj(row -> Fixture.standardRow(row, 2))
                      .toList());
              acknowledged.run();
              written += WRITE_BATCH;
            } while (System.nanoTime() - end < 0);
          }
          return written;
        };
    return Meter.inParallel(Collections.nCopies(LOADERS, writer)).stream().mapToLong(n -> n).sum();
  }

  /** Writes every row once, through {@code BufferedMutator}s. */
  void load(int generation) throws Exception {
    Connection connection = client.connection();
    inShares(
        LOADERS,
        (from, to) -> {
          try (BufferedMutator mutator = connection.getBufferedMutator(name)) {
            for (int i = from; i < to; i++) {
              mutator.mutate(Fixture.standardRow((int) (i * STRIDE % rows), generation));
            }
          }
        });
  }

  void flush() throws IOException {
    client.flush(name);
  }

  /** Scans the table and checks every key, qualifier and value. */
  void readBack(int generation) throws Exception {
    Connection connection = client.connection();
    inShares(
        REGIONS,
        (from, to) -> {
          int row = from;
          try (Table table = connection.getTable(name);
              ResultScanner scanner = table.getScanner(StockClient.range(from, to - from))) {
            for (Result result : scanner) {
              checkRow(result, row++, generation);
            }
          }
          expect(to - from, row - from, "rows");
        });
  }

  /** Returns the point lines, the Gets first. */
  List<Line> pointLines(String prefix) {
    return List.of(
        gets(prefix + "get"),
        puts(prefix + "put"),
        line(
            prefix + "mix",
            Line.POINT_THREADS,
            (table, row) -> {
              if (ThreadLocalRandom.current().nextBoolean()) {
                Reads.get(table, row);
              } else {
                put(table, row);
              }
            }),
        line(
            prefix + "hot-increment",
            Line.POINT_THREADS,
            (table, row) ->
                check(
                    table.incrementColumnValue(
                            key(rows + row % HOT_ROWS), family(), qualifier(0), 1)
                        > 0,
                    "a count")),
        line(
            prefix + "check-and-put",
            Line.POINT_THREADS,
            (table, row) -> {
              var change =
                  CheckAndMutate.newBuilder(key(row))
                      .ifMatches(family(), qualifier(0), CompareOperator.NOT_EQUAL, family())
                      .build(Fixture.oneColumn(row));
              check(table.checkAndMutate(change).isSuccess(), "the condition to pass");
            }));
  }

  List<Line> asyncLines(String prefix) {
    return List.of(
        asyncLine(
            prefix + "get",
            (table, row) -> table.get(new Get(key(row))).thenAccept(Reads::expectWhole)),
        asyncLine(prefix + "put", (table, row) -> table.put(Fixture.oneColumn(row))));
  }

  private Line asyncLine(
      String line, BiFunction<AsyncTable<?>, Integer, CompletableFuture<?>> call) {
    return new Line(
        line,
        Line.MANY_CALLERS,
        () -> {
          AsyncTable<?> table = client.asyncConnection().getTable(name);
          return (Line.AsyncCall) random -> call.apply(table, random.nextInt(rows));
        });
  }

  List<Line> oneCallerLines(String prefix) {
    return List.of(line(prefix + "get", 1, Reads::get), forcedPut(prefix + "put-fsync"));
  }

  Line gets(String line) {
    return line(line, Line.POINT_THREADS, Reads::get);
  }

  Line puts(String line) {
    return line(line, Line.POINT_THREADS, MainTable::put);
  }

  Line forcedPut(String line) {
    return line(
        line,
        1,
        (table, row) -> table.put(Fixture.oneColumn(row).setDurability(Durability.FSYNC_WAL)));
  }

  Line batchedGets(String line) {
    return line(line, LOADERS, (table, row) -> Reads.getAny(table, READ_BATCH, rows));
  }

  private Line line(String line, int threads, StockClient.RowCall call) {
    return new Line(
        line,
        threads,
        () -> {
          Table table = open();
          return random -> call.run(table, random.nextInt(rows));
        });
  }

  private static void put(Table table, int row) throws IOException {
    table.put(Fixture.oneColumn(row));
  }

  private static void checkRow(Result result, int row, int generation) {
    Reads.expectWhole(result);
    byte[] key = key(row);
    for (int column = 0; column < Rows.COLUMNS; column++) {
      Cell cell = result.rawCells()[column];
      if (!CellUtil.matchingRows(cell, key)
          || !CellUtil.matchingColumn(cell, family(), qualifier(column))
          || !CellUtil.matchingValue(cell, value(row, column, generation))) {
        throw new IllegalStateException("Row " + row + " has the wrong cell " + cell);
      }
    }
  }

  private interface Share {
    void run(int from, int to) throws IOException;
  }

  private void inShares(int count, Share share) throws Exception {
    List<Callable<Integer>> tasks = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      int from = (int) (rows * i / count);
      int to = (int) (rows * (i + 1) / count);
      tasks.add(
          () -> {
            share.run(from, to);
            return to - from;
          });
    }
    Meter.inParallel(tasks);
  }
}
