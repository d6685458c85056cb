package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static io.basaltdb.bench.measure.Rows.value;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Rows;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;

/** Versions, lifetimes, time ranges and deletes. */
final class CellLines {
  private static final int VERSIONS = 5;
  private static final int COLUMNS = 2;
  private static final int DAY_SECONDS = 86_400;

  private static final Fixture VERSIONED = versioned("versioned", family -> family);
  private static final Fixture REWRITTEN = Fixture.standard("rewritten", f -> f.setMaxVersions(3));
  private static final Fixture MIN_VERSIONS =
      versioned("min_versions", f -> f.setMinVersions(2).setTimeToLive(DAY_SECONDS));
  private static final Fixture NEW_BEHAVIOR =
      versioned("new_behavior", f -> f.setNewVersionBehavior(true));
  private static final Fixture EXPIRING =
      Fixture.standard("expiring", f -> f.setTimeToLive(DAY_SECONDS));
  private static final Fixture DELETED = Fixture.standard("deleted", family -> family);
  private static final Fixture KEEPS_DELETED =
      Fixture.of(
          "keeps_deleted",
          family -> family.setMaxVersions(VERSIONS).setKeepDeletedCells(KeepDeletedCells.TRUE),
          Fixture.eachRow(
              row ->
                  List.of(history(row), new Delete(key(row)).addFamily(family(), VERSIONS + 1))));

  private CellLines() {}

  static List<Line> all(StockClient client) {
    return List.of(
        client.getLine("cell/versions-get", VERSIONED, COLUMNS * VERSIONS, Get::readAllVersions),
        client.pointLine(
            "cell/versions-put", REWRITTEN, (table, row) -> table.put(Fixture.oneColumn(row))),
        client.getLine("cell/min-versions", MIN_VERSIONS, COLUMNS * 2, Get::readAllVersions),
        client.getLine("cell/family-ttl", EXPIRING, Rows.COLUMNS, get -> get),
        client.pointLine(
            "cell/cell-ttl",
            REWRITTEN,
            (table, row) -> table.put(Fixture.oneColumn(row).setTTL(60_000))),
        client.pointLine(
            "cell/time-range",
            VERSIONED,
            (table, row) -> {
              Get get = new Get(key(row)).readAllVersions().setTimeRange(2, 4);
              expect(COLUMNS * 2, table.get(get).size(), "cells");
            }),
        client.getLine(
            "cell/family-time-range",
            VERSIONED,
            COLUMNS * 2,
            get -> get.readAllVersions().setColumnFamilyTimeRange(family(), 2, 4)),
        client.getLine(
            "cell/keep-deleted",
            KEEPS_DELETED,
            COLUMNS,
            get -> get.setColumnFamilyTimeRange(family(), 0, VERSIONS)),
        client.getLine(
            "cell/new-version-behavior", NEW_BEHAVIOR, COLUMNS * VERSIONS, Get::readAllVersions),
        client.scanLine(
            "cell/raw-scan",
            KEEPS_DELETED,
            50,
            50 * (COLUMNS * VERSIONS + 1),
            (scan, first) -> scan.setRaw(true).readAllVersions()),
        delete(client, "cell/delete-version", d -> d.addColumn(family(), qualifier(0))),
        delete(client, "cell/delete-column", d -> d.addColumns(family(), qualifier(1))),
        delete(client, "cell/delete-family-version", d -> d.addFamilyVersion(family(), 1)),
        delete(client, "cell/delete-family", d -> d.addFamily(family())));
  }

  private static Line delete(StockClient client, String name, UnaryOperator<Delete> shape) {
    return client.pointLine(
        name, DELETED, (table, row) -> table.delete(shape.apply(new Delete(key(row)))));
  }

  private static Fixture versioned(
      String name, UnaryOperator<ColumnFamilyDescriptorBuilder> settings) {
    return Fixture.of(
        name,
        family -> settings.apply(family.setMaxVersions(VERSIONS)),
        Fixture.eachRow(row -> List.of(history(row))));
  }

  /** Returns versions stamped 1, 2 and so on: older than any TTL. */
  private static Put history(int row) {
    Put put = new Put(key(row));
    for (int column = 0; column < COLUMNS; column++) {
      for (int version = 1; version <= VERSIONS; version++) {
        put.addColumn(family(), qualifier(column), version, value(row, column, version));
      }
    }
    return put;
  }
}
