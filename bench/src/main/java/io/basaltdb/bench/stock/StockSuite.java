package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Rows.family;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Plan;
import io.basaltdb.bench.measure.Ycsb;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;

/** Every line of the stock client that can share a server with the others. */
public final class StockSuite implements Driver.Suite {
  @Override
  public void run(Job job, Meter meter) throws Exception {
    Plan plan = job.plan();
    try (var client = new StockClient(job)) {
      if (plan.selectsFrom(
          "load",
          "point",
          "crowd",
          "async",
          "single",
          "paced",
          "client",
          "client-crowd",
          "client-async",
          "sustained",
          "small-cache",
          "footprint")) {
        new HeadlineLines(client, meter).run();
      }
      if (plan.selectsFrom("ycsb", "client-ycsb")) {
        meter.rest();
        runYcsb(client, meter);
      }
      List<Line> features =
          Stream.of(
                  CellLines.all(client),
                  WriteLines.all(client),
                  ScanLines.all(client),
                  RpcLines.all(client),
                  FilterLines.all(client),
                  ScaleLines.all(client),
                  ShapeLines.all(client),
                  StorageLines.all(client),
                  AdminLines.all(client))
              .flatMap(List::stream)
              .toList();
      meter.measure(features, plan.featureWindow(), plan.featureWindow());
    }
  }

  private static void runYcsb(StockClient client, Meter meter) throws Exception {
    TableName table =
        client.create(
            Ycsb.TABLE,
            List.of(ColumnFamilyDescriptorBuilder.of(family())),
            toBytes("user3"),
            toBytes("user5"),
            toBytes("user7"));
    Connection connection = client.connection();
    var ycsb =
        new Ycsb(client.job().plan(), meter, () -> new StockRecords(connection.getTable(table)));
    if (ycsb.load(() -> client.flush(table))) {
      ycsb.run("ycsb/");
    }
  }
}
