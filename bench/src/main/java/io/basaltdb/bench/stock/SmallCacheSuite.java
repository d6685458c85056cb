package io.basaltdb.bench.stock;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Plan;
import java.util.List;

/** Reads the loaded main table from a server whose block cache holds a fifth of it. */
public final class SmallCacheSuite implements Driver.Suite {
  @Override
  public void run(Job job, Meter meter) throws Exception {
    Plan plan = job.plan();
    try (var client = new StockClient(job)) {
      Line gets = new MainTable(client, plan.rows()).gets("small-cache/get");
      // The server has just started, and needs a longer warm-up.
      meter.measure(List.of(gets), plan.window().multipliedBy(2), plan.window());
    }
  }
}
