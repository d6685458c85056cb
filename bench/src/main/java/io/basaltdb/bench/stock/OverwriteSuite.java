package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.check;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Outcome.Amount;
import io.basaltdb.bench.measure.Plan;
import io.basaltdb.bench.measure.Rows;
import io.basaltdb.testkit.Directories;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Overwrites the main table ten times on a server that holds nothing else, and gives no flush or
 * compact command. Sizes are of the server's whole directory, its logs included.
 */
public final class OverwriteSuite implements Driver.Suite {
  private static final int PASSES = 10;
  private static final long SAMPLE_MILLIS = 500;
  private static final Duration REST = Duration.ofSeconds(17);
  private static final Duration REST_LIMIT = Duration.ofMinutes(2);

  @Override
  public void run(Job job, Meter meter) throws Exception {
    Plan plan = job.plan();
    Path data = Path.of(job.dataDirectory());
    try (var client = new StockClient(job)) {
      var table = MainTable.create(client, plan.rows());
      meter.record(Amount.ofBytes("overwrite/live", Rows.liveBytes(plan.rows())));
      table.load(0);
      meter.settle();
      table.readBack(0);
      meter.record(Amount.ofBytes("overwrite/size-before", Directories.sizeBytes(data)));
      meter.measure(
          List.of(table.gets("overwrite/get-before")),
          plan.window().multipliedBy(2),
          plan.window());

      AtomicLong peak = new AtomicLong();
      ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
      var sampling =
          sampler.scheduleWithFixedDelay(
              () -> peak.accumulateAndGet(Directories.sizeBytes(data), Math::max),
              0,
              SAMPLE_MILLIS,
              MILLISECONDS);
      boolean written =
          meter.measureOnce(
              "overwrite/write", (long) PASSES * plan.rows(), () -> overwrite(table), () -> {});
      long ended = System.nanoTime();
      check(sampling.cancel(false), "the directory to be readable throughout");
      sampler.shutdown();
      if (written
          && meter.measureOnce(
              "overwrite/read-back", plan.rows(), () -> table.readBack(PASSES), () -> {})) {
        meter.measure(
            List.of(table.gets("overwrite/get-after")), plan.window().dividedBy(2), plan.window());
        meter.record(Amount.ofBytes("overwrite/size-peak", peak.get()));
        recordSizeAtRest(data, ended, meter);
      }
    }
  }

  /** Old files go a checkpoint and a janitor's pass after a compaction has replaced them. */
  private static void recordSizeAtRest(Path data, long writesEnded, Meter meter)
      throws InterruptedException {
    long size = Directories.sizeBytes(data);
    long changed = System.nanoTime();
    while (System.nanoTime() - changed < REST.toNanos()
        && System.nanoTime() - writesEnded < REST_LIMIT.toNanos()) {
      Thread.sleep(SAMPLE_MILLIS);
      long now = Directories.sizeBytes(data);
      if (Math.abs(now - size) > size / 100) {
        size = now;
        changed = System.nanoTime();
      }
    }
    meter.record(Amount.ofBytes("overwrite/size-after", size));
    meter.record(Amount.ofNanos("overwrite/at-rest-within", changed - writesEnded));
  }

  private static void overwrite(MainTable table) throws Exception {
    for (int pass = 1; pass <= PASSES; pass++) {
      table.load(pass);
    }
  }
}
