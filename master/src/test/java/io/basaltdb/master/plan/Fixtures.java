package io.basaltdb.master.plan;

import com.google.protobuf.ByteString;
import io.basaltdb.master.admin.Operation;
import io.basaltdb.master.admin.Procedures;
import io.basaltdb.master.admin.TableOperations;
import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.FamilySchema;
import io.basaltdb.proto.ServerName;
import io.basaltdb.proto.TableName;
import io.basaltdb.proto.TableSchema;
import io.basaltdb.server.wire.ClusterWire.RegionReport;
import io.basaltdb.server.wire.ClusterWire.ReportResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Catalogs and clusters for the planners' tests. */
public final class Fixtures {
  public static final long NOW = 1_800_000_000_000L;

  private Fixtures() {}

  public static ByteString key(int number) {
    return ByteString.copyFromUtf8(Integer.toString(1_000_000 + number));
  }

  public static TableSchema schema(String table) {
    return TableSchema.of(TableName.parse(table), List.of(FamilySchema.of("f")));
  }

  public static Catalog founded() {
    return CatalogEdit.founding("cluster", NOW).catalog();
  }

  public static Operation create(TableSchema schema, int regions) {
    return TableOperations.create(
        schema, IntStream.range(1, regions).mapToObj(Fixtures::key).toList());
  }

  public static Catalog after(Catalog catalog, Operation... operations) throws CallException {
    CatalogEdit edit = new CatalogEdit(catalog, NOW);
    for (Operation operation : operations) {
      Procedures.begin(edit, Procedures.Nonce.NONE, operation);
    }
    return edit.catalog();
  }

  public static ServerName server(int number) {
    return new ServerName("host" + number, 16020, 1);
  }

  static ServerStatus status(boolean draining) {
    return new ServerStatus(
        true, 0, ReportResponse.newBuilder().setDraining(draining).build(), Map.of());
  }

  /** The servers numbered from {@code first} up to {@code end}, with nothing to report. */
  public static ClusterView servers(int first, int end) {
    Map<ServerName, ServerStatus> servers = new HashMap<>();
    IntStream.range(first, end).forEach(i -> servers.put(server(i), status(false)));
    return new ClusterView(servers, true, false);
  }

  static RegionUsage usage(long fileBytes, double callsPerSecond) {
    RegionReport report = RegionReport.newBuilder().setEpoch(1).setFileBytes(fileBytes).build();
    return new RegionUsage(report, callsPerSecond, 60_000);
  }

  /** The same servers, each reporting its regions. */
  static ClusterView reporting(
      ClusterView cluster, Catalog catalog, Function<RegionEntry, RegionUsage> usage) {
    Map<ServerName, ServerStatus> servers = new HashMap<>();
    cluster
        .servers()
        .forEach(
            (name, status) ->
                servers.put(name, new ServerStatus(true, NOW, status.report(), new HashMap<>())));
    for (RegionEntry region : catalog.regions().values()) {
      if (region.serving()) {
        servers.get(region.owner()).regions().put(region.epoch(), usage.apply(region));
      }
    }
    return new ClusterView(servers, true, cluster.standbys());
  }

  /** Plans, with every command succeeding at once, until nothing changes. */
  public static Catalog settle(Catalog start, ClusterView cluster) {
    Catalog catalog = start;
    while (true) {
      CatalogEdit edit = new CatalogEdit(catalog, NOW);
      Reconciler.plan(edit, cluster).forEach(command -> command.answered(edit, Optional.empty()));
      if (edit.changedRows().isEmpty()) {
        return catalog;
      }
      catalog = edit.catalog();
    }
  }

  static Map<ServerName, Long> regionCounts(Catalog catalog) {
    return catalog.regions().values().stream()
        .collect(Collectors.groupingBy(RegionEntry::owner, Collectors.counting()));
  }
}
