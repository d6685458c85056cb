package io.basaltdb.bench.stock;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Line.Call;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Outcome.Amount;
import io.basaltdb.bench.measure.Plan;
import io.basaltdb.testkit.Directories;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Table;

/** The load of the main table and the calls on it. */
final class HeadlineLines {
  private static final int BACKGROUND_ROWS = 500;
  private static final int BACKGROUND_PAUSE_MILLIS = 100;
  private static final int BACKGROUND_BATCHES_PER_FLUSH = 10;

  private final StockClient client;
  private final Meter meter;
  private final Plan plan;
  private final MainTable table;

  HeadlineLines(StockClient client, Meter meter) throws IOException {
    this.client = client;
    this.meter = meter;
    this.plan = client.job().plan();
    this.table = MainTable.create(client, plan.rows());
  }

  void run() throws IOException {
    if (!meter.measureOnce("load/write", plan.rows(), () -> table.load(0), table::flush)
        || !meter.measureOnce("load/read-back", plan.rows(), () -> table.readBack(0), () -> {})) {
      return;
    }
    Path files = Path.of(client.job().dataDirectory(), "root", "data");
    meter.record(Amount.ofBytes("footprint/table-files", Directories.sizeBytes(files)));
    // Gets come first, while the rows are as they were loaded, and meet the coldest JVMs.
    Duration window = plan.window();
    Duration half = window.dividedBy(2);
    List<Line> points = table.pointLines("point/");
    List<Line> async = table.asyncLines("async/");
    List<Line> single = table.oneCallerLines("single/");
    meter.measure(points.subList(0, 1), window.multipliedBy(3), window);
    meter.measure(table.gets("crowd/get").crowded(), window);
    meter.measure(async.get(0), window);
    meter.measure(table.batchedGets("load/batch-100-gets"), half);
    meter.measure(single.get(0), half);
    paced(table.gets("paced/get"), "point/get", half);

    meter.measure(points.subList(1, points.size()), window, window);
    meter.measure(table.puts("crowd/put").crowded(), window);
    meter.measure(async.get(1), window);
    meter.measure(single.get(1), half);
    paced(table.puts("paced/put"), "point/put", half);
    paced(table.gets("paced/get-under-writes").beside(this::flushingWriter), "point/get", window);
  }

  /** Offers half of HBase's top rate; needs that rate, and so is left out without it. */
  private void paced(Line line, String unpaced, Duration window) {
    meter.referenceRate(unpaced).ifPresent(top -> meter.measure(line.offering(top / 2), window));
  }

  /**
   * Writes up to 5,000 rows a second, flushing one region after another, which makes them compact.
   */
  private Call flushingWriter() throws IOException {
    Table rows = table.open();
    Admin admin = client.connection().getAdmin();
    List<RegionInfo> regions = admin.getRegions(rows.getName());
    AtomicInteger batches = new AtomicInteger();
    return random -> {
      long pauseEnds = System.currentTimeMillis() + BACKGROUND_PAUSE_MILLIS;
      rows.put(
          random
              .ints(BACKGROUND_ROWS, 0, plan.rows())
              .mapToObj(row -> Fixture.standardRow(row, 1))
              .toList());
      int batch = batches.incrementAndGet();
      if (batch % BACKGROUND_BATCHES_PER_FLUSH == 0) {
        admin.flushRegion(
            regions.get(batch / BACKGROUND_BATCHES_PER_FLUSH % regions.size()).getRegionName());
      }
      Thread.sleep(Math.max(0, pauseEnds - System.currentTimeMillis()));
    };
  }
}
