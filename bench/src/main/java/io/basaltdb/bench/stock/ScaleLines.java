package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;

import io.basaltdb.bench.measure.Line;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;

/** The same Get at ten times the rows, regions or connections, and beside a big scan. */
final class ScaleLines {
  private static final int FACTOR = 10;
  private static final Fixture REGIONS = Fixture.standard("ten_regions", family -> family);
  private static final Fixture ROWS =
      Fixture.of(
          "ten_times_rows",
          family -> family,
          mutator -> {
            for (int row = 0; row < FACTOR * Fixture.ROWS; row++) {
              mutator.mutate(Fixture.standardRow(row, 0));
            }
          });

  private ScaleLines() {}

  static List<Line> all(StockClient client) {
    byte[][] splits =
        IntStream.range(1, FACTOR)
            .mapToObj(i -> key(i * Fixture.ROWS / FACTOR))
            .toArray(byte[][]::new);
    AtomicInteger threads = new AtomicInteger();
    return List.of(
        gets("scale/base", Fixture.ROWS, () -> client.open(Fixture.PLAIN)),
        gets("scale/rows-x10", FACTOR * Fixture.ROWS, () -> client.open(ROWS)),
        gets(
            "scale/regions-x10",
            Fixture.ROWS,
            () -> client.connection().getTable(client.make(REGIONS, splits))),
        gets(
            "scale/connections-x10",
            Fixture.ROWS,
            () -> {
              String distinct = Integer.toString(threads.incrementAndGet() % FACTOR);
              return client
                  .connection(Map.of("bench.connection", distinct))
                  .getTable(client.make(Fixture.PLAIN));
            }),
        gets("scale/get-beside-scan", Fixture.ROWS, () -> client.open(Fixture.PLAIN))
            .offering(1000)
            .beside(
                () -> {
                  Table table = client.open(ROWS);
                  Scan nothing =
                      new Scan()
                          .setFilter(
                              new ValueFilter(
                                  CompareOperator.EQUAL, new BinaryComparator(family())));
                  return random ->
                      expect(0, StockClient.countCells(table, new Scan(nothing)), "cells");
                }));
  }

  private static Line gets(String name, int rows, Callable<Table> opener) {
    return new Line(
        name,
        Line.POINT_THREADS,
        () -> {
          Table table = opener.call();
          return random -> Reads.get(table, random.nextInt(rows));
        });
  }
}
