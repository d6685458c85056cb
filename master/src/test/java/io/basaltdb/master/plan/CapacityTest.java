package io.basaltdb.master.plan;

import static io.basaltdb.master.plan.Fixtures.NOW;
import static io.basaltdb.master.plan.Fixtures.after;
import static io.basaltdb.master.plan.Fixtures.create;
import static io.basaltdb.master.plan.Fixtures.founded;
import static io.basaltdb.master.plan.Fixtures.key;
import static io.basaltdb.master.plan.Fixtures.schema;
import static io.basaltdb.master.plan.Fixtures.server;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltdb.master.admin.Operation;
import io.basaltdb.master.admin.Procedures;
import io.basaltdb.master.admin.RegionOperations;
import io.basaltdb.master.admin.SnapshotOperations;
import io.basaltdb.master.admin.TableOperations;
import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.wire.CatalogWire.Phase;
import io.basaltdb.master.wire.CatalogWire.Snapshot;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.FamilySchema;
import io.basaltdb.proto.Footprint;
import io.basaltdb.proto.ServerName;
import io.basaltdb.proto.TableName;
import io.basaltdb.server.wire.ClusterWire.ReportResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What the master refuses, and where it puts regions, when servers are small. */
class CapacityTest {
  private static final TableName T = TableName.parse("t");
  private static final TableName U = TableName.parse("u");

  @Test
  void countsTablesThatHaveNotOpenedYet() throws CallException {
    ClusterView cluster = holding(4, 6);
    Catalog catalog = request(founded(), cluster, create(schema("t"), 7));
    assertRefused(catalog, cluster, create(schema("u"), 4), "table u", "room for 3");
    catalog = settle(request(catalog, cluster, create(schema("u"), 3)), cluster);
    assertThat(served(catalog)).isEqualTo(Map.of(server(0), 4L, server(1), 6L));
  }

  @Test
  void refusesEveryWayToGrowAFullCluster() throws CallException {
    ClusterView cluster = holding(5);
    Catalog two = settle(after(founded(), create(schema("u"), 2)), cluster);
    two = settle(after(withSnapshot(two), TableOperations.disable(U)), cluster);
    Catalog full = settle(request(two, cluster, create(schema("t"), 5)), cluster);
    RegionEntry first = full.regionsOf(T).iterator().next();
    for (Operation growth :
        List.of(
            create(schema("v"), 1),
            create(schema("v"), 50_000),
            TableOperations.enable(U),
            TableOperations.truncate(U, true),
            TableOperations.addFamily(T, FamilySchema.of("g")),
            RegionOperations.split(first.info().specifier(), key(0)),
            SnapshotOperations.restore("s", U),
            SnapshotOperations.restore("s", TableName.parse("clone")))) {
      assertRefused(full, cluster, growth, "cannot hold table", "ulimit -n");
    }
    request(full, cluster, TableOperations.modifyFamily(T, FamilySchema.of("f").with("TTL", "9")));
    request(full, cluster, TableOperations.addFamily(U, FamilySchema.of("g")));
    assertThat(hugeRegionsSplit(full, cluster)).isZero();
    assertThat(hugeRegionsSplit(full, holding(7))).isEqualTo(2);
  }

  @Test
  void aRegionMustFitOneServer() {
    Operation wide = create(schema("t").withFamily(FamilySchema.of("g")), 1);
    assertRefused(founded(), holding(1, 1, 1), wide, "2 column", "room for 0");
  }

  @Test
  void waitsForServersRatherThanRefusing() {
    assertThatThrownBy(() -> request(founded(), holding(), create(schema("t"), 1)))
        .matches(e -> CallException.is(e, ErrorKind.PLEASE_HOLD));
  }

  @Test
  void aDeathLeavesWhatDoesNotFitUnassignedUntilThereIsRoom() throws CallException {
    Catalog catalog = after(founded(), create(schema("t"), 16), create(schema("u"), 2));
    catalog = settle(settle(catalog, holding(10, 10)), holding(10));
    assertThat(served(catalog)).isEqualTo(Map.of(server(0), 10L));
    assertThat(catalog.regionsOf(U)).allMatch(RegionEntry::serving);
    assertThat(catalog.regions().values()).filteredOn(RegionEntry::lacksRoom).hasSize(8);

    assertThat(settle(catalog, holding(10, 0, 8)).regions().values())
        .allMatch(region -> region.serving() && !region.status().hasFailure());

    Catalog disabled =
        settle(request(catalog, holding(10), TableOperations.disable(T)), holding(10));
    assertThat(disabled.regionsOf(T)).noneMatch(RegionEntry::needsRecovery);
    request(disabled, holding(10), TableOperations.drop(T));
  }

  @Test
  void aTableThatFitsNowhereCanBeDropped() throws CallException {
    Catalog catalog = settle(after(founded(), create(schema("t"), 3)), holding(0, 3));
    catalog =
        settle(
            request(settle(catalog, holding(0)), holding(0), TableOperations.disable(T)),
            holding(0));
    assertThat(request(catalog, holding(0), TableOperations.drop(T)).regions()).isEmpty();
  }

  @Test
  void movesGoOnlyWhereThereIsRoom() throws CallException {
    Catalog catalog = settle(after(founded(), create(schema("t"), 12)), holding(12));
    assertThat(Balancer.plan(catalog, holding(12, 2))).hasSize(2);
    var region = catalog.regionsOf(T).iterator().next().info().specifier();
    ClusterView cluster = holding(12, 0);
    assertRefused(
        catalog,
        cluster,
        RegionOperations.move(region, Optional.of(server(1)), cluster),
        "no room");
  }

  private static int hugeRegionsSplit(Catalog catalog, ClusterView cluster) {
    ClusterView huge = Fixtures.reporting(cluster, catalog, region -> Fixtures.usage(1L << 40, 0));
    return new SplitPlanner(1 << 30, 1 << 30, 1).plan(catalog, huge).size();
  }

  private static Catalog withSnapshot(Catalog catalog) throws CallException {
    CatalogEdit edit = new CatalogEdit(catalog, NOW);
    Snapshot.Builder snapshot =
        Snapshot.newBuilder()
            .setTable(catalog.table(U).toWire())
            .setState(Snapshot.State.COMPLETE)
            .setBegunMillis(NOW);
    snapshot.getDescriptionBuilder().setName("s");
    for (RegionEntry region : catalog.regionsOf(U)) {
      snapshot
          .addPartsBuilder()
          .setStartKey(region.info().startKey())
          .setEndKey(region.info().endKey())
          .setFrozenId(edit.nextRegionId());
    }
    edit.put(snapshot.build());
    return edit.catalog();
  }

  /** Servers with room for so many regions of one family each. */
  private static ClusterView holding(int... regions) {
    Map<ServerName, ServerStatus> servers = new HashMap<>();
    for (int i = 0; i < regions.length; i++) {
      ReportResponse report =
          ReportResponse.newBuilder()
              .setRegionHandles(Footprint.ofRegion(1).times(regions[i]).handles())
              .setRegionMemoryBytes(1L << 40)
              .build();
      servers.put(server(i), new ServerStatus(true, 0, report, Map.of()));
    }
    return new ClusterView(servers, true, false);
  }

  /** Also checks that no round gives a server more than it holds. */
  private static Catalog settle(Catalog start, ClusterView cluster) {
    for (Catalog catalog = start; ; ) {
      CatalogEdit edit = new CatalogEdit(catalog, NOW);
      List<Command> commands = Reconciler.plan(edit, cluster);
      cluster
          .servers()
          .forEach(
              (server, status) ->
                  assertThat(edit.catalog().regions().values())
                      .filteredOn(r -> r.phase() != Phase.CLOSED && r.owner().equals(server))
                      .hasSizeLessThanOrEqualTo(
                          (int) status.capacity().holds(Footprint.ofRegion(1))));
      commands.forEach(command -> command.answered(edit, Optional.empty()));
      if (edit.changedRows().isEmpty()) {
        return catalog;
      }
      catalog = edit.catalog();
    }
  }

  private static Catalog request(Catalog catalog, ClusterView cluster, Operation operation)
      throws CallException {
    CatalogEdit edit = new CatalogEdit(catalog, NOW);
    Procedures.begin(edit, Procedures.Nonce.NONE, operation);
    Capacity.check(catalog, edit, cluster);
    return edit.catalog();
  }

  private static void assertRefused(
      Catalog catalog, ClusterView cluster, Operation operation, String... words) {
    assertThatThrownBy(() -> request(catalog, cluster, operation))
        .matches(e -> CallException.is(e, ErrorKind.DO_NOT_RETRY))
        .hasMessageContainingAll(words);
  }

  private static Map<ServerName, Long> served(Catalog catalog) {
    return catalog.regions().values().stream()
        .filter(RegionEntry::serving)
        .collect(Collectors.groupingBy(RegionEntry::owner, Collectors.counting()));
  }
}
