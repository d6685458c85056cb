package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.check;
import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Rows;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;

/** The shapes of a scan, each over 50 standard rows unless its name says otherwise. */
final class ScanLines {
  private static final int ROWS = 50;
  private static final int CELLS = ROWS * Rows.COLUMNS;

  private ScanLines() {}

  static List<Line> all(StockClient client) {
    return List.of(
        scan(client, "scan/bounds", CELLS, (scan, first) -> scan),
        client.scanLine(
            "scan/1000-rows", Fixture.PLAIN, 1000, 1000 * Rows.COLUMNS, (scan, first) -> scan),
        scan(
            client,
            "scan/one-column",
            ROWS,
            (scan, first) -> scan.addColumn(family(), qualifier(5))),
        scan(
            client,
            "scan/reversed",
            CELLS,
            (scan, first) ->
                new Scan()
                    .setReversed(true)
                    .withStartRow(key(first + ROWS), false)
                    .withStopRow(key(first), true)),
        scan(
            client,
            "scan/limit",
            CELLS,
            (scan, first) -> new Scan().withStartRow(key(first)).setLimit(ROWS)),
        scan(client, "scan/batch", CELLS, (scan, first) -> scan.setBatch(3)),
        scan(
            client,
            "scan/partial-results",
            CELLS,
            (scan, first) -> scan.setAllowPartialResults(true).setMaxResultSize(16_000)),
        scan(
            client,
            "scan/family-limit-offset",
            ROWS * 3,
            (scan, first) -> scan.setRowOffsetPerColumnFamily(2).setMaxResultsPerColumnFamily(3)),
        scan(client, "scan/metrics", CELLS, (scan, first) -> scan.setScanMetricsEnabled(true)),
        client.scanLine(
            "scan/heartbeats-cursors",
            Fixture.PLAIN,
            Fixture.ROWS,
            0,
            (scan, first) ->
                scan.setNeedCursorResult(true)
                    .setFilter(
                        new ValueFilter(CompareOperator.EQUAL, new BinaryComparator(family())))),
        client.line(
            "scan/lease-renewal", StockClient.SCAN_THREADS, Fixture.PLAIN, ScanLines::renew));
  }

  private static Line scan(
      StockClient client, String name, int cells, StockClient.RangeScan shape) {
    return client.scanLine(name, Fixture.PLAIN, ROWS, cells, shape);
  }

  private static void renew(Table table, int row) throws IOException {
    try (ResultScanner scanner = table.getScanner(StockClient.range(row / 2, ROWS).setCaching(1))) {
      expect(Rows.COLUMNS, scanner.next().size(), "cells");
      check(scanner.renewLease(), "the lease to be renewed");
    }
  }
}
