package io.basaltdb.bench.stock;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Plan;
import java.util.List;
import java.util.stream.Stream;

/** Every line of the stock client that can share a server with the others. */
public final class StockSuite implements Driver.Suite {
  @Override
  public void run(Job job, Meter meter) throws Exception {
    Plan plan = job.plan();
    try (var client = new StockClient(job)) {
      if (Stream.of("load", "point", "client").anyMatch(plan::selectsFrom)) {
        HeadlineLines.run(client, meter);
      }
      if (plan.selectsFrom("ycsb")) {
        YcsbLines.run(client, meter);
      }
      List<Line> features =
          Stream.of(
                  CellLines.all(client),
                  WriteLines.all(client),
                  ScanLines.all(client),
                  RpcLines.all(client),
                  FilterLines.all(client),
                  StorageLines.all(client),
                  AdminLines.all(client))
              .flatMap(List::stream)
              .filter(line -> plan.selects(line.name()))
              .toList();
      meter.measure(features, plan.featureWindow(), plan.featureWindow());
    }
  }
}
