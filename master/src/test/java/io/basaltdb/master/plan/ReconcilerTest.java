package io.basaltdb.master.plan;

import static io.basaltdb.master.plan.Fixtures.NOW;
import static io.basaltdb.master.plan.Fixtures.after;
import static io.basaltdb.master.plan.Fixtures.create;
import static io.basaltdb.master.plan.Fixtures.founded;
import static io.basaltdb.master.plan.Fixtures.regionCounts;
import static io.basaltdb.master.plan.Fixtures.schema;
import static io.basaltdb.master.plan.Fixtures.server;
import static io.basaltdb.master.plan.Fixtures.servers;
import static io.basaltdb.master.plan.Fixtures.settle;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.master.admin.RegionOperations;
import io.basaltdb.master.admin.TableOperations;
import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.wire.CatalogWire.Procedure;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.FamilySchema;
import io.basaltdb.proto.ServerName;
import io.basaltdb.proto.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReconcilerTest {
  private static final TableName TABLE = TableName.parse("t");

  private static Catalog open(int regions, ClusterView cluster) throws CallException {
    return settle(after(founded(), create(schema("t"), regions)), cluster);
  }

  private static Procedure lastProcedure(Catalog catalog) {
    return catalog.procedures().lastEntry().getValue();
  }

  @Test
  void spreadsEachTableAndAllTablesEvenly() throws CallException {
    Catalog catalog = open(7, servers(0, 3));
    assertThat(regionCounts(catalog).values()).containsExactlyInAnyOrder(3L, 2L, 2L);

    catalog = after(catalog, create(schema("u"), 1), create(schema("v"), 1));
    assertThat(regionCounts(settle(catalog, servers(0, 3))).values()).containsOnly(3L);
  }

  @Test
  void placesNothingUntilServersHaveHadTimeToJoin() throws CallException {
    Catalog catalog = open(2, new ClusterView(servers(0, 1).servers(), false, false));
    assertThat(catalog.regions().values()).noneMatch(RegionEntry::serving);
    assertThat(lastProcedure(catalog).hasFinishedMillis()).isFalse();
  }

  @Test
  void aRestartedServerGetsItsRegionsBack() throws CallException {
    ClusterView cluster = servers(1, 3);
    ServerName restarted = new ServerName(server(0).host(), server(0).port(), 2);
    cluster.servers().put(restarted, Fixtures.status(false));

    assertThat(regionCounts(settle(open(9, servers(0, 1)), cluster)))
        .isEqualTo(Map.of(restarted, 9L));
  }

  @Test
  void aDeadServersRegionsGoToTheirStandbys() throws CallException {
    Catalog before = open(100, servers(0, 5));
    Map<ServerName, List<Long>> standbys = StandbyRing.plan(before, servers(0, 5));
    Catalog failedOver = settle(before, new ClusterView(servers(1, 5).servers(), true, true));

    List<RegionEntry> moved =
        failedOver.regions().values().stream()
            .filter(region -> before.regions().get(region.name()).owner().equals(server(0)))
            .toList();
    assertThat(moved)
        .hasSize(20)
        .allSatisfy(region -> assertThat(standbys.get(region.owner())).contains(region.id()));
    assertThat(moved.stream().map(RegionEntry::owner).distinct()).hasSizeGreaterThan(2);
  }

  @Test
  void aStandbyIsOnAnotherMachine() {
    ServerName owner = server(0);
    StandbyRing ring =
        new StandbyRing(List.of(owner, new ServerName(owner.host(), 16021, 1), server(1)));
    for (long id = 0; id < 100; id++) {
      assertThat(ring.standbyOf(id, owner)).contains(server(1));
    }
    assertThat(new StandbyRing(List.of(owner)).standbyOf(1, owner)).isEmpty();
  }

  @Test
  void anAlterReopensFewRegionsOfAServerAtATime() throws CallException {
    Catalog catalog =
        after(open(50, servers(0, 2)), TableOperations.addFamily(TABLE, FamilySchema.of("g")));

    assertThat(Reconciler.plan(new CatalogEdit(catalog, NOW), servers(0, 2)))
        .hasSize(2 * Placement.MAX_CHANGES_PER_SERVER);
    assertThat(settle(catalog, servers(0, 2)).regions().values())
        .allMatch(region -> region.steady() && region.status().getSchemaVersion() == 2);
  }

  @Test
  void aMergeIsUndoneAndSaysSoWhenAServerDies() throws CallException {
    Catalog catalog = open(2, servers(0, 2));
    var members = catalog.regions().values().stream().map(r -> r.info().specifier()).toList();

    Catalog undone =
        settle(after(catalog, RegionOperations.merge(members, servers(0, 2))), servers(0, 1));

    assertThat(undone.regions().keySet()).isEqualTo(catalog.regions().keySet());
    assertThat(undone.regions().values()).allMatch(RegionEntry::steady);
    assertThat(lastProcedure(undone).getFailure()).contains("undone");
  }

  @Test
  void aTableThatCannotOpenReportsWhyAndCanBeDropped() throws CallException {
    Catalog catalog = after(founded(), create(schema("t"), 1));
    for (long now = NOW; now < NOW + 10_000; now += 100) {
      CatalogEdit edit = new CatalogEdit(catalog, now);
      Reconciler.plan(edit, servers(0, 2))
          .forEach(command -> command.answered(edit, Optional.of("disk full")));
      catalog = edit.catalog();
    }
    assertThat(lastProcedure(catalog).getFailure()).contains("disk full");
    assertThat(catalog.header().getLastEpoch()).as("tries, with growing pauses").isBetween(5L, 7L);

    catalog = settle(after(catalog, TableOperations.disable(TABLE)), servers(0, 2));
    assertThat(after(catalog, TableOperations.drop(TABLE)).regions()).isEmpty();
  }

  @Test
  void aRegionThatItsServerNoLongerReportsIsReopened() throws CallException {
    Catalog catalog = open(1, servers(0, 1));
    ClusterView cluster = servers(0, 1);
    cluster
        .servers()
        .put(
            server(0),
            new ServerStatus(true, NOW + 9_000, Fixtures.status(false).report(), Map.of()));

    assertThat(Reconciler.plan(new CatalogEdit(catalog, NOW + 9_000), cluster))
        .extracting(Command::kind)
        .containsExactly(Command.Kind.CLOSE);
  }

  @Test
  void resultsAreForgottenOnlyAfterTheirLifetime() throws CallException {
    Catalog catalog = open(1, servers(0, 1));
    CatalogEdit inTime = new CatalogEdit(catalog, NOW + Completions.RESULT_LIFETIME_MILLIS);
    CatalogEdit late = new CatalogEdit(catalog, NOW + Completions.RESULT_LIFETIME_MILLIS + 1);
    Completions.record(inTime);
    Completions.record(late);

    assertThat(inTime.catalog().procedures()).hasSize(1);
    assertThat(late.catalog().procedures()).isEmpty();
  }
}
