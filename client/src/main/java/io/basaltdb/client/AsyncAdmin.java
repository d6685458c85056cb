package io.basaltdb.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.ByteString;
import io.basaltdb.client.rpc.Futures;
import io.basaltdb.proto.wire.AccessWire;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.MasterWire;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tables, namespaces, regions and the cluster, as futures. {@link Admin} is this, waited for. A
 * future completes when the work is done, except that compactions are only requested. A region is
 * named by its full or its encoded name. Thread-safe.
 */
public final class AsyncAdmin {
  private final Cluster cluster;
  private final Meta meta;
  private final Procedures procedures;
  private final RegionCalls regions;

  AsyncAdmin(Cluster cluster) {
    this.cluster = cluster;
    meta = new Meta(cluster);
    procedures = new Procedures(cluster);
    regions = new RegionCalls(cluster);
  }

  public CompletableFuture<Boolean> tableExists(TableName table) {
    return meta.state(table).thenApply(Optional::isPresent);
  }

  public CompletableFuture<Boolean> isTableEnabled(TableName table) {
    return isIn(table, CommonWire.TableState.State.ENABLED);
  }

  public CompletableFuture<Boolean> isTableDisabled(TableName table) {
    return isIn(table, CommonWire.TableState.State.DISABLED);
  }

  private CompletableFuture<Boolean> isIn(TableName table, CommonWire.TableState.State wanted) {
    return meta.state(table)
        .thenCompose(
            state ->
                state.isEmpty()
                    ? failedFuture(Meta.notFound(table))
                    : completedFuture(state.get() == wanted));
  }

  /** Whether the table is enabled and each of its regions has a server. */
  public CompletableFuture<Boolean> isTableAvailable(TableName table) {
    return meta.state(table)
        .thenCompose(
            state ->
                state.equals(Optional.of(CommonWire.TableState.State.ENABLED))
                    ? meta.list(table)
                        .thenApply(
                            all -> all.stream().allMatch(location -> location.serverName() != null))
                    : completedFuture(false));
  }

  public CompletableFuture<List<TableName>> listTableNames(
      Pattern pattern, boolean includeSystemTables) {
    return cluster
        .callMaster(
            "GetTableNames",
            MasterWire.GetTableNamesRequest.newBuilder()
                .setRegex(pattern.pattern())
                .setIncludeSysTables(includeSystemTables)
                .build(),
            MasterWire.GetTableNamesResponse.parser())
        .thenApply(reply -> each(reply.getTableNamesList(), TableName::fromWire));
  }

  public CompletableFuture<List<TableName>> listTableNamesByNamespace(String namespace) {
    return cluster
        .callMaster(
            "ListTableNamesByNamespace",
            MasterWire.ListTableNamesByNamespaceRequest.newBuilder()
                .setNamespaceName(namespace)
                .build(),
            MasterWire.ListTableNamesByNamespaceResponse.parser())
        .thenApply(reply -> each(reply.getTableNameList(), TableName::fromWire));
  }

  public CompletableFuture<List<HTableDescriptor>> listTableDescriptors(Pattern pattern) {
    return cluster
        .callMaster(
            "GetTableDescriptors",
            MasterWire.GetTableDescriptorsRequest.newBuilder().setRegex(pattern.pattern()).build(),
            MasterWire.GetTableDescriptorsResponse.parser())
        .thenApply(reply -> each(reply.getTableSchemaList(), HTableDescriptor::new));
  }

  public CompletableFuture<List<HTableDescriptor>> listTableDescriptorsByNamespace(
      String namespace) {
    return cluster
        .callMaster(
            "ListTableDescriptorsByNamespace",
            MasterWire.ListTableDescriptorsByNamespaceRequest.newBuilder()
                .setNamespaceName(namespace)
                .build(),
            MasterWire.ListTableDescriptorsByNamespaceResponse.parser())
        .thenApply(reply -> each(reply.getTableSchemaList(), HTableDescriptor::new));
  }

  public CompletableFuture<HTableDescriptor> getTableDescriptor(TableName table) {
    return cluster
        .callMaster(
            "GetTableDescriptors",
            MasterWire.GetTableDescriptorsRequest.newBuilder()
                .addTableNames(table.toWire())
                .setIncludeSysTables(true)
                .build(),
            MasterWire.GetTableDescriptorsResponse.parser())
        .thenCompose(
            reply ->
                reply.getTableSchemaCount() == 0
                    ? failedFuture(Meta.notFound(table))
                    : completedFuture(new HTableDescriptor(reply.getTableSchema(0))));
  }

  /** Creates a table with one region more than there are split keys. */
  public CompletableFuture<Void> createTable(
      HTableDescriptor table, byte @Nullable [][] splitKeys) {
    List<ByteString> keys =
        Stream.ofNullable(splitKeys)
            .flatMap(Arrays::stream)
            .sorted(Bytes.BYTES_COMPARATOR)
            .map(ByteString::copyFrom)
            .toList();
    if (keys.contains(ByteString.EMPTY) || new HashSet<>(keys).size() < keys.size()) {
      throw new IllegalArgumentException(
          "Split keys must differ from each other, and none may be empty");
    }
    return procedures.run(
        "CreateTable",
        MasterWire.CreateTableRequest.newBuilder()
            .setTableSchema(table.toWire())
            .addAllSplitKeys(keys));
  }

  public CompletableFuture<Void> enableTable(TableName table) {
    return procedures.run(
        "EnableTable", MasterWire.EnableTableRequest.newBuilder().setTableName(table.toWire()));
  }

  public CompletableFuture<Void> disableTable(TableName table) {
    return procedures
        .run(
            "DisableTable",
            MasterWire.DisableTableRequest.newBuilder().setTableName(table.toWire()))
        .thenRun(cluster.regions(table)::clear);
  }

  /** Deletes a disabled table. */
  public CompletableFuture<Void> deleteTable(TableName table) {
    return procedures.run(
        "DeleteTable", MasterWire.DeleteTableRequest.newBuilder().setTableName(table.toWire()));
  }

  /** Empties a disabled table, and enables it. */
  public CompletableFuture<Void> truncateTable(TableName table, boolean preserveSplits) {
    return procedures.run(
        "truncateTable",
        MasterWire.TruncateTableRequest.newBuilder()
            .setTableName(table.toWire())
            .setPreserveSplits(preserveSplits));
  }

  public CompletableFuture<Void> modifyTable(HTableDescriptor table) {
    return procedures.run(
        "ModifyTable",
        MasterWire.ModifyTableRequest.newBuilder()
            .setTableName(table.getTableName().toWire())
            .setTableSchema(table.toWire()));
  }

  public CompletableFuture<Void> addColumn(TableName table, HColumnDescriptor family) {
    return procedures.run(
        "AddColumn",
        MasterWire.AddColumnRequest.newBuilder()
            .setTableName(table.toWire())
            .setColumnFamilies(family.toWire()));
  }

  public CompletableFuture<Void> modifyColumn(TableName table, HColumnDescriptor family) {
    return procedures.run(
        "ModifyColumn",
        MasterWire.ModifyColumnRequest.newBuilder()
            .setTableName(table.toWire())
            .setColumnFamilies(family.toWire()));
  }

  /** Deletes a family and all of its cells. */
  public CompletableFuture<Void> deleteColumn(TableName table, byte[] family) {
    return procedures.run(
        "DeleteColumn",
        MasterWire.DeleteColumnRequest.newBuilder()
            .setTableName(table.toWire())
            .setColumnName(ByteString.copyFrom(family)));
  }

  public CompletableFuture<Void> createNamespace(NamespaceDescriptor namespace) {
    return procedures.run(
        "CreateNamespace",
        MasterWire.CreateNamespaceRequest.newBuilder().setNamespaceDescriptor(namespace.toWire()));
  }

  public CompletableFuture<Void> modifyNamespace(NamespaceDescriptor namespace) {
    return procedures.run(
        "ModifyNamespace",
        MasterWire.ModifyNamespaceRequest.newBuilder().setNamespaceDescriptor(namespace.toWire()));
  }

  public CompletableFuture<Void> deleteNamespace(String namespace) {
    return procedures.run(
        "DeleteNamespace",
        MasterWire.DeleteNamespaceRequest.newBuilder().setNamespaceName(namespace));
  }

  public CompletableFuture<NamespaceDescriptor> getNamespaceDescriptor(String namespace) {
    return cluster
        .callMaster(
            "GetNamespaceDescriptor",
            MasterWire.GetNamespaceDescriptorRequest.newBuilder()
                .setNamespaceName(namespace)
                .build(),
            MasterWire.GetNamespaceDescriptorResponse.parser())
        .thenApply(reply -> NamespaceDescriptor.fromWire(reply.getNamespaceDescriptor()));
  }

  public CompletableFuture<List<NamespaceDescriptor>> listNamespaceDescriptors() {
    return cluster
        .callMaster(
            "ListNamespaceDescriptors",
            MasterWire.ListNamespaceDescriptorsRequest.newBuilder().build(),
            MasterWire.ListNamespaceDescriptorsResponse.parser())
        .thenApply(
            reply -> each(reply.getNamespaceDescriptorList(), NamespaceDescriptor::fromWire));
  }

  /** Writes the table's memory to files: all families, or the one given. */
  public CompletableFuture<Void> flush(TableName table, byte @Nullable [] family) {
    return procedures.run(
        "FlushTable",
        MasterWire.FlushTableRequest.newBuilder()
            .setTableName(table.toWire())
            .addAllColumnFamily(Stream.ofNullable(family).map(ByteString::copyFrom).toList()));
  }

  public CompletableFuture<Void> flushRegion(byte[] region) {
    return regions.flush(region);
  }

  public CompletableFuture<Void> compact(TableName table, byte @Nullable [] family) {
    return regions.compact(regions.of(table), family, false);
  }

  public CompletableFuture<Void> compactRegion(byte[] region, byte @Nullable [] family) {
    return regions.compact(regions.named(region), family, false);
  }

  /** Asks for a compaction after which deleted and expired cells are gone. */
  public CompletableFuture<Void> majorCompact(TableName table, byte @Nullable [] family) {
    return regions.compact(regions.of(table), family, true);
  }

  public CompletableFuture<Void> majorCompactRegion(byte[] region, byte @Nullable [] family) {
    return regions.compact(regions.named(region), family, true);
  }

  public CompletableFuture<CompactionState> getCompactionState(TableName table) {
    return regions.compactionState(table);
  }

  public CompletableFuture<List<HRegionInfo>> getRegions(TableName table) {
    return meta.list(table).thenApply(all -> each(all, HRegionLocation::region));
  }

  public CompletableFuture<List<HRegionInfo>> getOnlineRegions(ServerName server) {
    return regions.online(server);
  }

  /** The sizes and request counts of a table's regions on one server. */
  public CompletableFuture<List<RegionLoad>> getRegionLoads(ServerName server, TableName table) {
    return regions.loads(server, table);
  }

  /** Splits at the row; with null, splits each region that is large enough in its middle. */
  public CompletableFuture<Void> split(TableName table, byte @Nullable [] row) {
    return getRegions(table)
        .thenCompose(
            all -> {
              List<CompletableFuture<Void>> splits =
                  all.stream()
                      .filter(region -> row == null || region.containsRow(row))
                      .map(region -> split(region, row))
                      .toList();
              return CompletableFuture.allOf(splits.toArray(CompletableFuture<?>[]::new))
                  .exceptionallyCompose(
                      failure ->
                          splits.stream().allMatch(CompletableFuture::isCompletedExceptionally)
                              ? failedFuture(failure)
                              : completedFuture(null));
            });
  }

  public CompletableFuture<Void> splitRegion(byte[] region, byte @Nullable [] row) {
    return meta.find(region).thenCompose(location -> split(location.region(), row));
  }

  private CompletableFuture<Void> split(HRegionInfo region, byte @Nullable [] row) {
    var request =
        MasterWire.SplitTableRegionRequest.newBuilder().setRegionInfo(region.info.toWire());
    return procedures.run(
        "SplitRegion", row == null ? request : request.setSplitRow(ByteString.copyFrom(row)));
  }

  public CompletableFuture<Void> mergeRegions(byte[][] names, boolean forcible) {
    return Futures.all(Arrays.stream(names).map(this::specifier).toList())
        .thenCompose(
            specifiers ->
                procedures.run(
                    "MergeTableRegions",
                    MasterWire.MergeTableRegionsRequest.newBuilder()
                        .addAllRegion(specifiers)
                        .setForcible(forcible)));
  }

  /** Moves a region to the server; with null, to one that the master picks. */
  public CompletableFuture<Void> move(byte[] region, @Nullable ServerName server) {
    return specifier(region)
        .thenCompose(
            specifier -> {
              var request = MasterWire.MoveRegionRequest.newBuilder().setRegion(specifier);
              return cluster.callMaster(
                  "MoveRegion",
                  (server == null ? request : request.setDestServerName(server.toWire())).build(),
                  MasterWire.MoveRegionResponse.parser());
            })
        .thenRun(() -> {});
  }

  public CompletableFuture<Void> assign(byte[] region) {
    return meta.find(region)
        .thenCompose(
            location ->
                cluster.callMaster(
                    "AssignRegion",
                    MasterWire.AssignRegionRequest.newBuilder()
                        .setRegion(location.region().specifier)
                        .build(),
                    MasterWire.AssignRegionResponse.parser()))
        .thenRun(() -> {});
  }

  public CompletableFuture<Void> unassign(byte[] region) {
    return meta.find(region)
        .thenCompose(
            location ->
                cluster.callMaster(
                    "UnassignRegion",
                    MasterWire.UnassignRegionRequest.newBuilder()
                        .setRegion(location.region().specifier)
                        .build(),
                    MasterWire.UnassignRegionResponse.parser()))
        .thenRun(() -> {});
  }

  private CompletableFuture<CommonWire.RegionSpecifier> specifier(byte[] region) {
    return meta.find(region)
        .thenApply(
            location ->
                CommonWire.RegionSpecifier.newBuilder()
                    .setType(CommonWire.RegionSpecifier.RegionSpecifierType.ENCODED_REGION_NAME)
                    .setValue(ByteString.copyFromUtf8(location.region().getEncodedName()))
                    .build());
  }

  /** Runs the balancer once; false if it is switched off or could not run. */
  public CompletableFuture<Boolean> balance() {
    return cluster
        .callMaster(
            "Balance",
            MasterWire.BalanceRequest.newBuilder().build(),
            MasterWire.BalanceResponse.parser())
        .thenApply(reply -> reply.getBalancerRan());
  }

  /** Answers with the earlier setting. */
  public CompletableFuture<Boolean> balancerSwitch(boolean on, boolean synchronous) {
    return cluster
        .callMaster(
            "SetBalancerRunning",
            MasterWire.SetBalancerRunningRequest.newBuilder()
                .setOn(on)
                .setSynchronous(synchronous)
                .build(),
            MasterWire.SetBalancerRunningResponse.parser())
        .thenApply(reply -> reply.getPrevBalanceValue());
  }

  public CompletableFuture<Boolean> isBalancerEnabled() {
    return cluster
        .callMaster(
            "IsBalancerEnabled",
            MasterWire.IsBalancerEnabledRequest.newBuilder().build(),
            MasterWire.IsBalancerEnabledResponse.parser())
        .thenApply(reply -> reply.getEnabled());
  }

  /** Answers with the earlier setting. */
  public CompletableFuture<Boolean> splitSwitch(boolean on, boolean synchronous) {
    return setSwitch(MasterWire.MasterSwitchType.SPLIT, on, synchronous);
  }

  /** Answers with the earlier setting. */
  public CompletableFuture<Boolean> mergeSwitch(boolean on, boolean synchronous) {
    return setSwitch(MasterWire.MasterSwitchType.MERGE, on, synchronous);
  }

  public CompletableFuture<Boolean> isSplitEnabled() {
    return isOn(MasterWire.MasterSwitchType.SPLIT);
  }

  public CompletableFuture<Boolean> isMergeEnabled() {
    return isOn(MasterWire.MasterSwitchType.MERGE);
  }

  private CompletableFuture<Boolean> setSwitch(
      MasterWire.MasterSwitchType type, boolean on, boolean synchronous) {
    return cluster
        .callMaster(
            "SetSplitOrMergeEnabled",
            MasterWire.SetSplitOrMergeEnabledRequest.newBuilder()
                .addSwitchTypes(type)
                .setEnabled(on)
                .setSynchronous(synchronous)
                .build(),
            MasterWire.SetSplitOrMergeEnabledResponse.parser())
        .thenApply(reply -> reply.getPrevValue(0));
  }

  private CompletableFuture<Boolean> isOn(MasterWire.MasterSwitchType type) {
    return cluster
        .callMaster(
            "IsSplitOrMergeEnabled",
            MasterWire.IsSplitOrMergeEnabledRequest.newBuilder().setSwitchType(type).build(),
            MasterWire.IsSplitOrMergeEnabledResponse.parser())
        .thenApply(reply -> reply.getEnabled());
  }

  /** Records the table as it is now, without copying its data. */
  public CompletableFuture<Void> snapshot(String name, TableName table) {
    return procedures.run(
        "Snapshot",
        MasterWire.SnapshotRequest.newBuilder()
            .setSnapshot(snapshotNamed(name).setTable(table.toString())),
        MasterWire.SnapshotResponse.parser(),
        MasterWire.SnapshotResponse::getProcId);
  }

  public CompletableFuture<List<SnapshotDescription>> listSnapshots() {
    return cluster
        .callMaster(
            "GetCompletedSnapshots",
            MasterWire.GetCompletedSnapshotsRequest.getDefaultInstance(),
            MasterWire.GetCompletedSnapshotsResponse.parser())
        .thenApply(
            reply ->
                each(
                    reply.getSnapshotsList(),
                    wire ->
                        new SnapshotDescription(
                            wire.getName(),
                            TableName.valueOf(wire.getTable()),
                            wire.getCreationTime())));
  }

  /** Makes a new table of a snapshot. */
  public CompletableFuture<Void> cloneSnapshot(String name, TableName table) {
    // The wire has one call for both, and would restore over a disabled table of that name.
    return tableExists(table)
        .thenCompose(
            exists ->
                exists
                    ? failedFuture(new TableExistsException("Table " + table + " already exists"))
                    : restoreAs(name, table));
  }

  /** Takes the snapshot's table, which must be disabled or gone, back to the snapshot. */
  public CompletableFuture<Void> restoreSnapshot(String name) {
    return listSnapshots()
        .thenCompose(
            all ->
                all.stream()
                    .filter(snapshot -> snapshot.name().equals(name))
                    .findFirst()
                    .map(snapshot -> restoreIfDisabled(name, snapshot.tableName()))
                    .orElseGet(
                        () ->
                            failedFuture(
                                new SnapshotDoesNotExistException(
                                    "There is no snapshot " + name))));
  }

  /** HBase refuses an enabled table with an exception that would be retried. */
  private CompletableFuture<Void> restoreIfDisabled(String name, TableName table) {
    return meta.state(table)
        .thenCompose(
            state ->
                state.equals(Optional.of(CommonWire.TableState.State.ENABLED))
                    ? failedFuture(
                        new TableNotDisabledException(
                            "Table " + table + " is enabled. Disable it first."))
                    : restoreAs(name, table));
  }

  private CompletableFuture<Void> restoreAs(String name, TableName table) {
    return procedures.run(
        "RestoreSnapshot",
        MasterWire.RestoreSnapshotRequest.newBuilder()
            .setSnapshot(snapshotNamed(name).setTable(table.toString())));
  }

  public CompletableFuture<Void> deleteSnapshot(String name) {
    return cluster
        .callMaster(
            "DeleteSnapshot",
            MasterWire.DeleteSnapshotRequest.newBuilder().setSnapshot(snapshotNamed(name)).build(),
            MasterWire.DeleteSnapshotResponse.parser())
        .thenRun(() -> {});
  }

  private static MasterWire.SnapshotDescription.Builder snapshotNamed(String name) {
    return MasterWire.SnapshotDescription.newBuilder().setName(name);
  }

  /** Sets a user's actions in one scope; with {@code merge}, adds to them. */
  public CompletableFuture<Void> grant(UserPermission permission, boolean merge) {
    return cluster
        .callMaster(
            "Grant",
            AccessWire.GrantRequest.newBuilder()
                .setUserPermission(permission.toWire())
                .setMergeExistingPermissions(merge)
                .build(),
            AccessWire.GrantResponse.parser())
        .thenRun(() -> {});
  }

  /** Takes away the named actions, or all in that scope if none is named. */
  public CompletableFuture<Void> revoke(UserPermission permission) {
    return cluster
        .callMaster(
            "Revoke",
            AccessWire.RevokeRequest.newBuilder().setUserPermission(permission.toWire()).build(),
            AccessWire.RevokeResponse.parser())
        .thenRun(() -> {});
  }

  /** The grants made in the scope of this permission, whose actions do not matter. */
  public CompletableFuture<List<UserPermission>> getUserPermissions(Permission scope) {
    return cluster
        .callMaster(
            "GetUserPermissions", scope.toQuery(), AccessWire.GetUserPermissionsResponse.parser())
        .thenApply(reply -> each(reply.getUserPermissionList(), UserPermission::fromWire));
  }

  public CompletableFuture<List<Boolean>> hasUserPermissions(
      String user, List<Permission> permissions) {
    var request =
        AccessWire.HasUserPermissionsRequest.newBuilder()
            .setUserName(ByteString.copyFromUtf8(user))
            .addAllPermission(each(permissions, Permission::toWire))
            .build();
    return cluster
        .callMaster("HasUserPermissions", request, AccessWire.HasUserPermissionsResponse.parser())
        .thenApply(AccessWire.HasUserPermissionsResponse::getHasUserPermissionList);
  }

  public CompletableFuture<Boolean> isMasterRunning() {
    return cluster
        .callMaster(
            "IsMasterRunning",
            MasterWire.IsMasterRunningRequest.newBuilder().build(),
            MasterWire.IsMasterRunningResponse.parser())
        .thenApply(reply -> reply.getIsMasterRunning());
  }

  public CompletableFuture<ClusterStatus> getClusterStatus() {
    return cluster
        .callMaster(
            "GetClusterStatus",
            MasterWire.GetClusterStatusRequest.newBuilder().build(),
            MasterWire.GetClusterStatusResponse.parser())
        .thenApply(reply -> new ClusterStatus(reply.getClusterStatus()));
  }

  /** Asks the server at {@code host:port} to hand over its regions and stop. */
  public CompletableFuture<Void> stopRegionServer(String address) {
    return regions.stop(ServerName.ofAddress(address, 16020, 0));
  }

  private static <A, B> List<B> each(List<A> items, Function<A, B> mapping) {
    return items.stream().map(mapping).toList();
  }
}
