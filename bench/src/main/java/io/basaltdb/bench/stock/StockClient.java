package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.key;

import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Line;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** The stock client's connections to one server, and the tables made so far. Threads: one. */
final class StockClient implements Closeable {
  static final int SCAN_THREADS = 8;

  private static final int CALL_LIMIT_MILLIS = 90_000;

  /** One call on a table, at a row chosen evenly among a fixture's. */
  interface RowCall {
    void run(Table table, int row) throws Exception;
  }

  private final Job job;
  private final Map<Map<String, String>, Connection> connections = new HashMap<>();
  private final Map<String, TableName> made = new HashMap<>();
  private @Nullable AsyncConnection asyncConnection;

  StockClient(Job job) {
    this.job = job;
  }

  Job job() {
    return job;
  }

  /** Returns the client's defaults, the address of ZooKeeper and the given settings. */
  Configuration configuration(Map<String, String> settings) {
    Configuration configuration = HBaseConfiguration.create();
    configuration.setInt("hbase.client.operation.timeout", CALL_LIMIT_MILLIS);
    configuration.setInt("hbase.client.sync.wait.timeout.msec", CALL_LIMIT_MILLIS);
    job.clientSettings().forEach(configuration::set);
    settings.forEach(configuration::set);
    return configuration;
  }

  Connection connection() throws IOException {
    return connection(Map.of());
  }

  Connection connection(Map<String, String> settings) throws IOException {
    Connection connection = connections.get(settings);
    if (connection == null) {
      connection = ConnectionFactory.createConnection(configuration(settings));
      connections.put(settings, connection);
    }
    return connection;
  }

  AsyncConnection asyncConnection() {
    if (asyncConnection == null) {
      asyncConnection = ConnectionFactory.createAsyncConnection(configuration(Map.of())).join();
    }
    return asyncConnection;
  }

  TableName create(String name, List<ColumnFamilyDescriptor> families, byte[]... splits)
      throws IOException {
    TableName table = TableName.valueOf(name);
    var descriptor = TableDescriptorBuilder.newBuilder(table).setColumnFamilies(families).build();
    try (Admin admin = connection().getAdmin()) {
      if (splits.length == 0) {
        admin.createTable(descriptor);
      } else {
        admin.createTable(descriptor, splits);
      }
    }
    return table;
  }

  /** Goes region by region: HBase's table flush can hang if a region is already flushing. */
  void flush(TableName table) throws IOException {
    try (Admin admin = connection().getAdmin()) {
      for (RegionInfo region : admin.getRegions(table)) {
        admin.flushRegion(region.getRegionName());
      }
    }
  }

  TableName make(Fixture fixture, byte[]... splits) throws IOException {
    TableName table = made.get(fixture.name());
    if (table == null) {
      table = create(fixture.name(), fixture.families(), splits);
      try (BufferedMutator mutator = connection().getBufferedMutator(table)) {
        fixture.filler().fill(mutator);
      }
      flush(table);
      made.put(fixture.name(), table);
    }
    return table;
  }

  Table open(Fixture fixture) throws IOException {
    return connection().getTable(make(fixture));
  }

  Line line(String name, int threads, Fixture fixture, RowCall call) {
    return line(name, threads, fixture, Map.of(), call);
  }

  Line line(String name, int threads, Fixture fixture, Map<String, String> settings, RowCall call) {
    return new Line(
        name,
        threads,
        () -> {
          Table table = connection(settings).getTable(make(fixture));
          return random -> call.run(table, random.nextInt(Fixture.ROWS));
        });
  }

  Line pointLine(String name, Fixture fixture, RowCall call) {
    return line(name, Line.POINT_THREADS, fixture, call);
  }

  Line getLine(String name, Fixture fixture, int cells, UnaryOperator<Get> shape) {
    return pointLine(
        name,
        fixture,
        (table, row) -> expect(cells, table.get(shape.apply(new Get(key(row)))).size(), "cells"));
  }

  /** Scans {@code rows} rows, starting at a multiple of that number. */
  Line scanLine(String name, Fixture fixture, int rows, int cells, RangeScan shape) {
    return line(
        name,
        SCAN_THREADS,
        fixture,
        (table, row) -> {
          int first = row - row % rows;
          expect(cells, countCells(table, shape.apply(range(first, rows), first)), "cells");
        });
  }

  /** Shapes a scan whose range begins at the given row. */
  interface RangeScan {
    Scan apply(Scan scan, int firstRow) throws IOException;
  }

  static Scan range(int first, int rows) {
    return new Scan().withStartRow(key(first)).withStopRow(key(first + rows));
  }

  static int countCells(Table table, Scan scan) throws IOException {
    int cells = 0;
    try (ResultScanner scanner = table.getScanner(scan)) {
      for (Result result = scanner.next(); result != null; result = scanner.next()) {
        cells += result.size();
      }
    }
    return cells;
  }

  @Override
  public void close() throws IOException {
    if (asyncConnection != null) {
      asyncConnection.close();
    }
    for (Connection connection : connections.values()) {
      connection.close();
    }
  }
}
