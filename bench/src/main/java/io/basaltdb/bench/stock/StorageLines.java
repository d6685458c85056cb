package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static io.basaltdb.bench.measure.Rows.value;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Rows;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;

/** A family's storage settings, and rows and cells of extreme size. */
final class StorageLines {
  private static final int SLICE = 100;
  private static final int LARGE_VALUE_BYTES = 10_000_000;
  private static final int LARGE_VALUES = 4;

  /** Gets are served from files whatever the cache holds, so they pay to decompress. */
  private static final Fixture COMPRESSED =
      Fixture.of(
          "compressed",
          family -> family.setCompressionType(Compression.Algorithm.GZ).setBlockCacheEnabled(false),
          Fixture.eachRow(row -> List.of(textRow(row))));

  private static final Fixture ROW_COLUMN_BLOOM =
      Fixture.standard("bloom", family -> family.setBloomFilterType(BloomType.ROWCOL));
  private static final Fixture UNCACHED =
      Fixture.standard("uncached", family -> family.setBlockCacheEnabled(false));
  private static final Fixture SMALL_BLOCKS =
      Fixture.standard("small_blocks", family -> family.setBlocksize(4096));
  private static final Fixture LARGE_CELLS =
      Fixture.of(
          "large_cells",
          family -> family,
          mutator -> {
            for (int row = 0; row < LARGE_VALUES; row++) {
              mutator.mutate(largeCell(row));
            }
          });
  private static final byte[] LARGE_VALUE = new byte[LARGE_VALUE_BYTES];

  static {
    new SplittableRandom(1).nextBytes(LARGE_VALUE);
  }

  private StorageLines() {}

  static List<Line> all(StockClient client) {
    int count = client.job().plan().rows();
    Fixture wide = oneRow("wide", count, (put, i) -> put.addColumn(family(), key(i), toBytes(i)));
    Fixture deep =
        oneRow("deep", count, (put, i) -> put.addColumn(family(), qualifier(0), i, toBytes(i)));
    return List.of(
        client.getLine("family/compression-gz", COMPRESSED, Rows.COLUMNS, get -> get),
        client.pointLine(
            "family/bloom-filter-miss",
            ROW_COLUMN_BLOOM,
            (table, row) -> {
              Get absent = new Get(Bytes.add(key(row), family())).addColumn(family(), qualifier(0));
              expect(0, table.get(absent).size(), "cells");
            }),
        client.getLine("family/block-cache-off", UNCACHED, Rows.COLUMNS, get -> get),
        client.getLine("family/block-size-4k", SMALL_BLOCKS, Rows.COLUMNS, get -> get),
        slice(
            client,
            "large/slice-of-columns",
            wide,
            count,
            (get, first) ->
                get.setFilter(new ColumnRangeFilter(key(first), true, key(first + SLICE), false))),
        slice(
            client,
            "large/newest-versions",
            deep,
            count,
            (get, first) -> get.addColumn(family(), qualifier(0)).readVersions(SLICE)),
        slice(
            client,
            "large/slice-of-versions",
            deep,
            count,
            (get, first) -> get.readAllVersions().setTimeRange(first, first + SLICE)),
        client.line(
            "large/get-10mb",
            2,
            LARGE_CELLS,
            (table, row) -> {
              Cell cell = table.get(new Get(key(row % LARGE_VALUES))).rawCells()[0];
              expect(LARGE_VALUE_BYTES, cell.getValueLength(), "bytes");
            }),
        client.line(
            "large/put-10mb",
            1,
            LARGE_CELLS,
            (table, row) -> table.put(largeCell(row % LARGE_VALUES))));
  }

  private interface Slice {
    Get of(Get get, int first) throws IOException;
  }

  private static Line slice(
      StockClient client, String name, Fixture fixture, int count, Slice slice) {
    return client.line(
        name,
        StockClient.SCAN_THREADS,
        fixture,
        (table, row) -> {
          int first = ThreadLocalRandom.current().nextInt(count - SLICE);
          expect(SLICE, table.get(slice.of(new Get(key(0)), first)).size(), "cells");
        });
  }

  private static Fixture oneRow(String name, int cells, ObjIntConsumer<Put> addCell) {
    int cellsPerPut = 1000;
    return Fixture.of(
        name,
        family -> family.setMaxVersions(Integer.MAX_VALUE),
        mutator -> {
          for (int first = 0; first < cells; first += cellsPerPut) {
            Put put = new Put(key(0));
            IntStream.range(first, Math.min(cells, first + cellsPerPut))
                .forEach(i -> addCell.accept(put, i));
            mutator.mutate(put);
          }
        });
  }

  private static Put largeCell(int row) {
    return new Put(key(row)).addColumn(family(), qualifier(0), LARGE_VALUE);
  }

  private static Put textRow(int row) {
    Put put = new Put(key(row));
    for (int column = 0; column < Rows.COLUMNS; column++) {
      String hex = Bytes.toHex(value(row, column, 0), 0, Rows.VALUE_BYTES / 2);
      put.addColumn(family(), qualifier(column), toBytes(hex));
    }
    return put;
  }
}
