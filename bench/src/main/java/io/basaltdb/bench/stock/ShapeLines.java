package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.check;
import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static io.basaltdb.bench.measure.Rows.value;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/** Ways of using a table that are hard on a log-structured store. */
final class ShapeLines {
  private static final int MEGABYTE_CELLS = 32;
  private static final int WIDE_ROWS = 4;
  private static final int SCAN_ROWS = 200;
  private static final int RECENT_ONE_IN = 100;
  private static final byte[] MEGABYTE = new byte[1_000_000];

  private static final Fixture HOT =
      Fixture.of("hot", f -> f, mutator -> mutator.mutate(Fixture.standardRow(0, 0)));
  private static final Fixture GROWING = Fixture.empty("growing");
  private static final Fixture QUEUE = Fixture.empty("queue");
  private static final Fixture FLEETING =
      Fixture.of("fleeting", f -> f.setTimeToLive(2), mutator -> {});
  private static final Fixture TINY =
      Fixture.of("tiny", f -> f, Fixture.eachRow(row -> List.of(tinyRow(row))));
  private static final Fixture MEGABYTES =
      Fixture.of(
          "megabytes",
          f -> f,
          mutator -> {
            for (int row = 0; row < MEGABYTE_CELLS; row++) {
              mutator.mutate(megabyteCell(row));
            }
          });
  private static final Fixture FAMILIES =
      new Fixture(
          "families",
          Stream.of("f", "g", "h").map(ColumnFamilyDescriptorBuilder::of).toList(),
          Fixture.eachRow(row -> List.of(threeFamilies(row))));
  private static final Fixture AGED =
      Fixture.of("aged", f -> f, Fixture.eachRow(row -> List.of(agedRow(row))));

  static {
    new SplittableRandom(1).nextBytes(MEGABYTE);
  }

  private ShapeLines() {}

  static List<Line> all(StockClient client) {
    AtomicInteger serial = new AtomicInteger();
    return List.of(
        client.scanLine(
            "scan/one-family-of-three",
            FAMILIES,
            SCAN_ROWS,
            SCAN_ROWS,
            (scan, first) -> scan.addFamily(toBytes("g"))),
        client.scanLine(
            "scan/recent-time-range",
            AGED,
            1000,
            1000 / RECENT_ONE_IN * Rows.COLUMNS,
            (scan, first) -> scan.setTimeRange(2, Long.MAX_VALUE)),
        client.pointLine(
            "shape/hot-row",
            HOT,
            (table, row) -> {
              if (row % 2 == 0) {
                Reads.get(table, 0);
              } else {
                table.put(Fixture.oneColumn(0));
              }
            }),
        client.pointLine(
            "shape/wide-row-append",
            GROWING,
            (table, row) ->
                table.put(
                    new Put(key(row % WIDE_ROWS))
                        .addColumn(family(), key(serial.incrementAndGet()), value(row, 0, 0)))),
        queue(client, serial),
        client.pointLine(
            "shape/expiring",
            FLEETING,
            (table, row) -> {
              table.put(
                  new Put(key(row))
                      .addColumn(family(), key(serial.incrementAndGet()), value(row, 0, 0)));
              table.get(new Get(key(row)));
            }),
        client.pointLine(
            "shape/8-byte-values",
            TINY,
            (table, row) -> {
              if (ThreadLocalRandom.current().nextBoolean()) {
                expect(row, Bytes.toLong(table.get(new Get(key(row))).value()), "as the value");
              } else {
                table.put(tinyRow(row));
              }
            }),
        client.line(
            "large/get-1mb",
            4,
            MEGABYTES,
            (table, row) ->
                expect(
                    MEGABYTE.length,
                    table.get(new Get(key(row % MEGABYTE_CELLS))).rawCells()[0].getValueLength(),
                    "bytes")),
        client.line(
            "large/put-1mb",
            4,
            MEGABYTES,
            (table, row) -> table.put(megabyteCell(row % MEGABYTE_CELLS))));
  }

  /** Each thread has a queue. A call adds an entry, scans for the oldest and deletes that. */
  private static Line queue(StockClient client, AtomicInteger serial) {
    return new Line(
        "shape/queue",
        StockClient.SCAN_THREADS,
        () -> {
          Table table = client.open(QUEUE);
          byte[] prefix = key(serial.incrementAndGet());
          return random -> {
            byte[] entry = Bytes.add(prefix, key(serial.incrementAndGet()));
            table.put(new Put(entry).addColumn(family(), qualifier(0), value(0, 0, 0)));
            try (ResultScanner oldest =
                table.getScanner(
                    new Scan().setStartStopRowForPrefixScan(prefix).setOneRowLimit())) {
              check(Arrays.equals(oldest.next().getRow(), entry), "the only entry");
            }
            table.delete(new Delete(entry));
          };
        });
  }

  private static Put tinyRow(int row) {
    return new Put(key(row)).addColumn(family(), qualifier(0), toBytes((long) row));
  }

  private static Put megabyteCell(int row) {
    return new Put(key(row)).addColumn(family(), qualifier(0), MEGABYTE);
  }

  private static Put threeFamilies(int row) {
    return Fixture.standardRow(row, 0)
        .addColumn(toBytes("g"), qualifier(0), value(row, 0, 1))
        .addColumn(toBytes("h"), qualifier(0), value(row, 0, 2));
  }

  private static Put agedRow(int row) {
    Put put = new Put(key(row), row % RECENT_ONE_IN == 0 ? 2 : 1);
    for (int column = 0; column < Rows.COLUMNS; column++) {
      put.addColumn(family(), qualifier(column), value(row, column, 0));
    }
    return put;
  }
}
