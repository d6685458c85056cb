package io.basaltdb.bench.stock;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Plan;
import java.util.ArrayList;
import java.util.List;

/** The load and the point calls on a server whose root is on HDFS. */
public final class HdfsSuite implements Driver.Suite {
  private static final int SHRINK = 5;

  @Override
  public void run(Job job, Meter meter) throws Exception {
    Plan plan = job.plan();
    int rows = plan.rows() / SHRINK;
    try (var client = new StockClient(job)) {
      var table = MainTable.create(client, rows);
      if (meter.measureOnce("hdfs/load", rows, () -> table.load(0), table::flush)) {
        table.readBack(0);
        List<Line> lines = new ArrayList<>(table.pointLines("hdfs/"));
        lines.add(table.forcedPut("hdfs/single-put-fsync"));
        meter.measure(lines, plan.window().dividedBy(2), plan.window().dividedBy(3));
      }
    }
  }
}
