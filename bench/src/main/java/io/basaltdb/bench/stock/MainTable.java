package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static io.basaltdb.bench.measure.Rows.value;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;

/** The big table of standard rows, in four regions. */
final class MainTable {
  private static final int REGIONS = 4;
  private static final int LOADERS = 4;

  /** A prime above any row count, so that stepping by it visits every row once, scattered. */
  private static final long STRIDE = 2_654_435_761L;

  private final StockClient client;
  private final int rows;
  private final TableName name;

  MainTable(StockClient client) throws IOException {
    this.client = client;
    this.rows = client.job().plan().rows();
    byte[][] splits =
        IntStream.range(1, REGIONS).mapToObj(i -> key(rows / REGIONS * i)).toArray(byte[][]::new);
    this.name =
        client.create(Rows.MAIN_TABLE, List.of(ColumnFamilyDescriptorBuilder.of(family())), splits);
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

  /** Returns a line of Gets of a whole row and Puts of one column, on evenly chosen rows. */
  Line pointLine(String line, int percentGets) {
    return new Line(
        line,
        Line.POINT_THREADS,
        () -> {
          Table table = client.connection().getTable(name);
          return random -> {
            int row = random.nextInt(rows);
            if (random.nextInt(100) < percentGets) {
              expect(Rows.COLUMNS, table.get(new Get(key(row))).size(), "cells");
            } else {
              table.put(Fixture.oneColumn(row, random));
            }
          };
        });
  }

  private static void checkRow(Result result, int row, int generation) {
    expect(Rows.COLUMNS, result.size(), "cells");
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
