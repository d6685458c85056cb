package io.basaltdb.bench.stock;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Plan;
import java.util.List;

/** The load of the main table and the point calls on it. */
final class HeadlineLines {
  private HeadlineLines() {}

  static void run(StockClient client, Meter meter) throws Exception {
    Plan plan = client.job().plan();
    var table = new MainTable(client);
    if (!meter.measureOnce("load/write", plan.rows(), () -> table.load(0), table::flush)
        || !meter.measureOnce("load/read-back", plan.rows(), () -> table.readBack(0), () -> {})) {
      return;
    }
    for (Line line :
        List.of(
            table.pointLine("point/get", 100),
            table.pointLine("point/put", 0),
            table.pointLine("point/mix", 50))) {
      // Our client's lines are set against HBase's point lines.
      if (plan.selects(line.name()) || plan.selects(line.name().replace("point/", "client/"))) {
        meter.measure(List.of(line), plan.window(), plan.window());
      }
    }
  }
}
