package io.basaltdb.master.plan;

import static io.basaltdb.master.plan.Fixtures.after;
import static io.basaltdb.master.plan.Fixtures.create;
import static io.basaltdb.master.plan.Fixtures.founded;
import static io.basaltdb.master.plan.Fixtures.regionCounts;
import static io.basaltdb.master.plan.Fixtures.reporting;
import static io.basaltdb.master.plan.Fixtures.schema;
import static io.basaltdb.master.plan.Fixtures.server;
import static io.basaltdb.master.plan.Fixtures.servers;
import static io.basaltdb.master.plan.Fixtures.settle;
import static io.basaltdb.master.plan.Fixtures.usage;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.TableName;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BalancerTest {
  private static List<Balancer.Move> plan(
      Catalog catalog, int servers, Function<RegionEntry, RegionUsage> usage) {
    return Balancer.plan(catalog, reporting(servers(0, servers), catalog, usage));
  }

  private static Catalog balanced(
      Catalog catalog, int servers, Function<RegionEntry, RegionUsage> usage) {
    CatalogEdit edit = new CatalogEdit(catalog, Fixtures.NOW);
    Balancer.begin(edit, plan(catalog, servers, usage));
    return settle(edit.catalog(), servers(0, servers));
  }

  @Test
  void sharesEveryTableWithNewServers() throws CallException {
    Catalog crowded =
        settle(after(founded(), create(schema("a"), 6), create(schema("b"), 6)), servers(0, 1));

    Catalog catalog = balanced(crowded, 3, region -> usage(0, 0));

    assertThat(regionCounts(catalog).values()).containsExactly(4L, 4L, 4L);
    for (String table : List.of("a", "b")) {
      assertThat(catalog.regionsOf(TableName.parse(table)).stream().map(RegionEntry::owner))
          .contains(server(0), server(1), server(2));
    }
  }

  @Test
  void partsHotRegionsAndLargeOnesThoughCountsAreEven() throws CallException {
    Catalog even = settle(after(founded(), create(schema("t"), 8)), servers(0, 2));
    List<Long> heavy =
        even.regions().values().stream()
            .filter(region -> region.owner().equals(server(0)))
            .limit(2)
            .map(RegionEntry::id)
            .toList();
    assertThat(plan(even, 2, region -> usage(1 << 30, 500))).isEmpty();

    for (RegionUsage burden : List.of(usage(0, 20_000), usage(8L << 30, 0))) {
      Catalog catalog = balanced(even, 2, r -> heavy.contains(r.id()) ? burden : usage(0, 0));
      assertThat(catalog.regions().values())
          .filteredOn(region -> heavy.contains(region.id()))
          .extracting(RegionEntry::owner)
          .containsExactlyInAnyOrder(server(0), server(1));
    }
  }

  @Property(tries = 100, seed = "21")
  void comesToRestUnderAnySteadyLoad(@ForAll long seed) throws CallException {
    Random random = new Random(seed);
    int servers = 2 + random.nextInt(8);
    Catalog catalog =
        settle(
            after(founded(), create(schema("t"), 1 + random.nextInt(100))),
            servers(0, 1 + random.nextInt(servers)));
    Function<RegionEntry, RegionUsage> load =
        region -> {
          SplittableRandom own = new SplittableRandom(seed + region.id());
          return usage(own.nextLong(10L << 30), 10_000 * Math.pow(own.nextDouble(), 4));
        };

    for (int pass = 0; pass < 4; pass++) {
      catalog = balanced(catalog, servers, load);
    }

    assertThat(plan(catalog, servers, load)).isEmpty();
    assertThat(regionCounts(catalog)).hasSize(Math.min(servers, catalog.regions().size()));
  }
}
