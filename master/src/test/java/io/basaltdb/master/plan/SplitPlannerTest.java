package io.basaltdb.master.plan;

import static io.basaltdb.master.plan.Fixtures.schema;
import static io.basaltdb.master.plan.Fixtures.servers;
import static io.basaltdb.master.plan.Fixtures.usage;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.TableSchema;
import java.util.List;
import org.junit.jupiter.api.Test;

class SplitPlannerTest {
  private static final SplitPlanner PLANNER = new SplitPlanner(10_000, 1_000, 500);
  private static final TableSchema PLAIN = schema("t");
  private static final String POLICY = "org.apache.hadoop.hbase.regionserver.";

  /** The reasons to split, when the table's first region is used thus and the others are idle. */
  private static List<String> splits(TableSchema table, int regions, int servers, RegionUsage first)
      throws CallException {
    Catalog catalog =
        Fixtures.settle(
            Fixtures.after(Fixtures.founded(), Fixtures.create(table, regions)),
            servers(0, servers));
    ClusterView cluster =
        Fixtures.reporting(
            servers(0, servers),
            catalog,
            region -> region.info().startKey().isEmpty() ? first : usage(0, 0));
    return PLANNER.plan(catalog, cluster).stream()
        .map(split -> split.byLoad() ? "load" : "size")
        .toList();
  }

  @Test
  void splitsAboveTheSizeLimitOfTheTableOrElseTheCluster() throws CallException {
    assertThat(splits(PLAIN, 1, 1, usage(10_000, 0))).isEmpty();
    assertThat(splits(PLAIN, 1, 1, usage(10_001, 0))).containsExactly("size");
    assertThat(splits(PLAIN.with("MAX_FILESIZE", "9000000"), 1, 1, usage(10_001, 0))).isEmpty();
  }

  @Test
  void splitsEarlyUntilEveryServerCanHaveARegion() throws CallException {
    assertThat(splits(PLAIN, 2, 3, usage(1_001, 0))).containsExactly("size");
    assertThat(splits(PLAIN, 3, 3, usage(1_001, 0))).isEmpty();
    TableSchema constant = PLAIN.with("SPLIT_POLICY", POLICY + "ConstantSizeRegionSplitPolicy");
    assertThat(splits(constant, 2, 3, usage(1_001, 900))).isEmpty();
  }

  @Test
  void splitsByLoadOnlyWhereOtherServersCanShareIt() throws CallException {
    assertThat(splits(PLAIN, 2, 2, usage(0, 900))).containsExactly("load");
    assertThat(splits(PLAIN, 2, 2, usage(0, 400))).as("not busy").isEmpty();
    assertThat(splits(PLAIN, 2, 1, usage(0, 900))).as("one server").isEmpty();
    assertThat(splits(PLAIN, 8, 2, usage(0, 900))).as("split often already").isEmpty();
    RegionUsage burst = new RegionUsage(usage(0, 0).report(), 900, 1_000);
    assertThat(splits(PLAIN, 2, 2, burst)).as("a burst").isEmpty();
  }

  @Test
  void obeysATableThatForbidsIt() throws CallException {
    RegionUsage huge = usage(99_999, 9_999);
    assertThat(splits(PLAIN.with("SPLIT_ENABLED", "false"), 1, 2, huge)).isEmpty();
    assertThat(splits(PLAIN.with("SPLIT_POLICY", POLICY + "DisabledRegionSplitPolicy"), 1, 2, huge))
        .isEmpty();
  }
}
