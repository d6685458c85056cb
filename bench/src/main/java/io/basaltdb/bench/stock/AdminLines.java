package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.check;
import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.testkit.Await;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Table;

/** Schema changes, maintenance and metrics, one at a time. */
final class AdminLines {
  private static final Fixture ADMINISTERED = Fixture.empty("administered");
  private static final Fixture COMPACTED = Fixture.standard("compacted", family -> family);

  private interface AdminCall {
    void run(Admin admin, TableName table) throws Exception;
  }

  private final StockClient client;
  private int created;

  private AdminLines(StockClient client) {
    this.client = client;
  }

  static List<Line> all(StockClient client) {
    return new AdminLines(client).lines();
  }

  private List<Line> lines() {
    return List.of(
        line(
            "list",
            (admin, table) -> check(List.of(admin.listTableNames()).contains(table), "the table")),
        line(
            "describe",
            (admin, table) ->
                check(admin.getDescriptor(table).hasColumnFamily(family()), "the family")),
        line(
            "cluster-metrics",
            (admin, table) -> check(admin.getClusterMetrics().getRegionCount() > 0, "regions")),
        line(
            "region-metrics",
            (admin, table) -> {
              ServerName server = admin.getRegionServers().iterator().next();
              expect(1, admin.getRegionMetrics(server, table).size(), "regions");
            }),
        line(
            "namespace-create-delete",
            (admin, table) -> {
              admin.createNamespace(NamespaceDescriptor.create("passing").build());
              admin.deleteNamespace("passing");
            }),
        line(
            "create-disable-drop",
            (admin, table) -> {
              TableName passing = client.create("passing", ADMINISTERED.families());
              admin.disableTable(passing);
              admin.deleteTable(passing);
            }),
        line(
            "disable-enable",
            (admin, table) -> {
              admin.disableTable(table);
              admin.enableTable(table);
            }),
        line(
            "disable-truncate",
            (admin, table) -> {
              admin.disableTable(table);
              admin.truncateTable(table, true);
            }),
        line(
            "alter-online",
            (admin, table) -> {
              var before = admin.getDescriptor(table).getColumnFamily(family());
              admin.modifyColumnFamily(
                  table,
                  ColumnFamilyDescriptorBuilder.newBuilder(before)
                      .setMaxVersions(before.getMaxVersions() + 1)
                      .build());
            }),
        line(
            "put-flush",
            (admin, table) -> {
              try (Table rows = admin.getConnection().getTable(table)) {
                rows.put(Fixture.standardRow(0, 0));
              }
              admin.flush(table);
            }),
        line("major-compact", COMPACTED, AdminLines::compactAndWait),
        line(
            "create",
            (admin, table) -> client.create("created_" + ++created, ADMINISTERED.families())));
  }

  /** Watches the files' age, since the compaction state reads NONE before a compaction begins. */
  private static void compactAndWait(Admin admin, TableName table) throws Exception {
    long asked = System.currentTimeMillis();
    ServerName server = admin.getRegionServers().iterator().next();
    admin.majorCompact(table);
    Await.until(
        "the compaction has ended",
        Duration.ofSeconds(30),
        () ->
            admin.getRegionMetrics(server, table).get(0).getLastMajorCompactionTimestamp() >= asked
                && admin.getCompactionState(table) == CompactionState.NONE);
  }

  private Line line(String name, AdminCall call) {
    return line(name, ADMINISTERED, call);
  }

  private Line line(String name, Fixture fixture, AdminCall call) {
    return new Line(
        "admin/" + name,
        1,
        () -> {
          TableName table = client.make(fixture);
          Admin admin = client.connection().getAdmin();
          return random -> call.run(admin, table);
        });
  }
}
