package io.basaltdb.bench.stock;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Outcome.Amount;

/** Overwrites the loaded main table as fast as the server lets it, and watches for stalls. */
public final class SustainedSuite implements Driver.Suite {
  @Override
  public void run(Job job, Meter meter) throws Exception {
    try (var client = new StockClient(job)) {
      var table = new MainTable(client, job.plan().rows());
      var progress = new Progress();
      if (meter.measureOnce(
          "sustained/write",
          () -> table.overwriteFor(job.plan().sustained(), progress::advance),
          () -> {})) {
        meter.record(Amount.ofNanos("sustained/longest-stall", progress.longestGapNanos()));
      }
    }
  }
}
