package io.basaltdb.master.plan;

import static io.basaltdb.master.plan.Fixtures.NOW;
import static io.basaltdb.master.plan.Fixtures.servers;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.proto.CallException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Times each kind of planning on 1,000 servers and a million regions, in CPU time of its one
 * thread.
 */
@Tag("long")
class PlanningScaleTest {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final int SERVERS = 1_000;
  private static final int TABLES = 100;
  private static final int REGIONS_PER_TABLE = 10_000;

  @Test
  @Timeout(1_200)
  void everyRoundTakesSecondsAtMost() throws CallException {
    Catalog building = Fixtures.founded();
    for (int i = 0; i < TABLES; i++) {
      building =
          Fixtures.after(building, Fixtures.create(Fixtures.schema("t" + i), REGIONS_PER_TABLE));
    }
    Duration slowest = Duration.ZERO;
    for (int rounds = 0; ; rounds++) {
      CatalogEdit edit = new CatalogEdit(building, NOW);
      long startNanos = THREADS.getCurrentThreadCpuTime();
      List<Command> commands = Reconciler.plan(edit, servers(0, SERVERS));
      Duration took = Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - startNanos);
      slowest = took.compareTo(slowest) > 0 ? took : slowest;
      commands.forEach(command -> command.answered(edit, Optional.empty()));
      building = edit.catalog();
      if (commands.isEmpty()) {
        report("slowest of " + rounds + " rounds that place every region", slowest);
        break;
      }
    }
    Catalog catalog = building;
    assertThat(Fixtures.regionCounts(catalog).values()).hasSize(SERVERS).containsOnly(1_000L);

    // Ten empty servers have joined, and sizes and loads are uneven.
    SplittableRandom random = new SplittableRandom(1);
    ClusterView cluster =
        Fixtures.reporting(
            servers(0, SERVERS + 10),
            catalog,
            region -> Fixtures.usage(random.nextLong(11L << 30), random.nextDouble(200)));
    assertThat(timed("nothing to do", () -> plan(catalog, cluster))).isEmpty();
    assertThat(timed("balance", () -> Balancer.plan(catalog, cluster))).hasSize(Balancer.MAX_MOVES);
    SplitPlanner splits = new SplitPlanner(10L << 30, 256 << 20, 5_000);
    assertThat(timed("splits", () -> splits.plan(catalog, cluster))).isNotEmpty();
    assertThat(timed("standbys", () -> StandbyRing.plan(catalog, cluster))).hasSize(SERVERS + 10);
    for (int i = 0; i < 10; i++) {
      cluster.servers().remove(Fixtures.server(i));
    }
    assertThat(timed("ten servers died", () -> plan(catalog, cluster))).hasSize(10_000);
  }

  private static List<Command> plan(Catalog catalog, ClusterView cluster) {
    return Reconciler.plan(new CatalogEdit(catalog, NOW), cluster);
  }

  private static <T> T timed(String what, Supplier<T> planning) {
    long startNanos = THREADS.getCurrentThreadCpuTime();
    T plan = planning.get();
    report(what, Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - startNanos));
    return plan;
  }

  private static void report(String what, Duration took) {
    System.out.printf("planning, %s: %d ms%n", what, took.toMillis());
    assertThat(took).as(what).isLessThan(Duration.ofSeconds(60));
  }
}
