package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.check;
import static io.basaltdb.bench.measure.Rows.family;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's core workloads, in the order that YCSB recommends: the two that insert come last. */
final class YcsbLines {
  private static final int MAIN_ROWS_PER_RECORD = 10;

  private record Mix(
      String name,
      String distribution,
      double read,
      double update,
      double insert,
      double scan,
      double readModifyWrite) {}

  private static final List<Mix> MIXES =
      List.of(
          new Mix("ycsb/a", "zipfian", 0.5, 0.5, 0, 0, 0),
          new Mix("ycsb/b", "zipfian", 0.95, 0.05, 0, 0, 0),
          new Mix("ycsb/c", "zipfian", 1, 0, 0, 0, 0),
          new Mix("ycsb/f", "zipfian", 0.5, 0, 0, 0, 0.5),
          new Mix("ycsb/d", "latest", 0.95, 0, 0.05, 0, 0),
          new Mix("ycsb/e", "zipfian", 0, 0, 0.05, 0.95, 0));

  private YcsbLines() {}

  static void run(StockClient client, Meter meter) throws Exception {
    Plan plan = client.job().plan();
    int records = plan.rows() / MAIN_ROWS_PER_RECORD;
    Measurements.setProperties(new Properties());
    TableName table =
        client.create(
            "usertable",
            List.of(ColumnFamilyDescriptorBuilder.of(family())),
            toBytes("user3"),
            toBytes("user5"),
            toBytes("user7"));
    if (!meter.measureOnce(
        "ycsb/load",
        records,
        () -> load(client.connection(), table, records),
        () -> client.flush(table))) {
      return;
    }
    for (Mix mix : MIXES) {
      if (plan.selects(mix.name())) {
        CoreWorkload workload = workload(mix, records);
        Line line =
            new Line(
                mix.name(),
                Line.POINT_THREADS,
                () -> {
                  var binding = new YcsbBinding(client.connection().getTable(table));
                  return random -> check(workload.doTransaction(binding, null), "an operation");
                });
        meter.measure(List.of(line), plan.window().dividedBy(3), plan.window().dividedBy(3));
      }
    }
  }

  private static void load(Connection connection, TableName name, int records) throws Exception {
    CoreWorkload workload = workload(MIXES.get(0), records);
    AtomicInteger left = new AtomicInteger(records);
    Callable<Boolean> loader =
        () -> {
          try (Table table = connection.getTable(name)) {
            var binding = new YcsbBinding(table);
            while (left.getAndDecrement() > 0) {
              check(workload.doInsert(binding, null), "an insert");
            }
          }
          return true;
        };
    Meter.inParallel(Collections.nCopies(Line.POINT_THREADS, loader));
  }

  private static CoreWorkload workload(Mix mix, int records) throws WorkloadException {
    Properties properties = new Properties();
    Map.of(
            "recordcount", records,
            "operationcount", records,
            "requestdistribution", mix.distribution(),
            "readproportion", mix.read(),
            "updateproportion", mix.update(),
            "insertproportion", mix.insert(),
            "scanproportion", mix.scan(),
            "readmodifywriteproportion", mix.readModifyWrite(),
            "maxscanlength", 100)
        .forEach((name, setting) -> properties.setProperty(name, setting.toString()));
    CoreWorkload workload = new CoreWorkload();
    workload.init(properties);
    return workload;
  }
}
