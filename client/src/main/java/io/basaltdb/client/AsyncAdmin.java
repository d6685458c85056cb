package io.basaltdb.client;

import io.basaltdb.proto.wire.MasterWire;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tables, namespaces, regions and the cluster, as futures. {@link Admin} is this, waited for. A
 * future completes when the work is done, except that compactions are only requested. A region is
 * named by its full or its encoded name. Thread-safe.
 */
public final class AsyncAdmin {
  private final Cluster cluster;
  private final Meta meta;
  private final RegionCalls regions;
  private final TableCalls tables;
  private final NamespaceCalls namespaces;
  private final PlacementCalls placement;
  private final SwitchCalls switches;
  private final SnapshotCalls snapshots;
  private final GrantCalls grants;

  AsyncAdmin(Cluster cluster) {
    this.cluster = cluster;
    meta = new Meta(cluster);
    regions = new RegionCalls(cluster);
    tables = new TableCalls(cluster);
    namespaces = new NamespaceCalls(cluster);
    placement = new PlacementCalls(cluster);
    switches = new SwitchCalls(cluster);
    snapshots = new SnapshotCalls(cluster);
    grants = new GrantCalls(cluster);
  }

  public CompletableFuture<Boolean> tableExists(TableName table) {
    return tables.tableExists(table);
  }

  public CompletableFuture<Boolean> isTableEnabled(TableName table) {
    return tables.isTableEnabled(table);
  }

  public CompletableFuture<Boolean> isTableDisabled(TableName table) {
    return tables.isTableDisabled(table);
  }

  /** Whether the table is enabled and each of its regions has a server. */
  public CompletableFuture<Boolean> isTableAvailable(TableName table) {
    return tables.isTableAvailable(table);
  }

  public CompletableFuture<List<TableName>> listTableNames(
      Pattern pattern, boolean includeSystemTables) {
    return tables.listTableNames(pattern, includeSystemTables);
  }

  public CompletableFuture<List<TableName>> listTableNamesByNamespace(String namespace) {
    return tables.listTableNamesByNamespace(namespace);
  }

  public CompletableFuture<List<HTableDescriptor>> listTableDescriptors(Pattern pattern) {
    return tables.listTableDescriptors(pattern);
  }

  public CompletableFuture<List<HTableDescriptor>> listTableDescriptorsByNamespace(
      String namespace) {
    return tables.listTableDescriptorsByNamespace(namespace);
  }

  public CompletableFuture<HTableDescriptor> getTableDescriptor(TableName table) {
    return tables.getTableDescriptor(table);
  }

  /** Creates a table with one region more than there are split keys. */
  public CompletableFuture<Void> createTable(
      HTableDescriptor table, byte @Nullable [][] splitKeys) {
    return tables.createTable(table, splitKeys);
  }

  public CompletableFuture<Void> enableTable(TableName table) {
    return tables.enableTable(table);
  }

  public CompletableFuture<Void> disableTable(TableName table) {
    return tables.disableTable(table);
  }

  /** Deletes a disabled table. */
  public CompletableFuture<Void> deleteTable(TableName table) {
    return tables.deleteTable(table);
  }

  /** Empties a disabled table, and enables it. */
  public CompletableFuture<Void> truncateTable(TableName table, boolean preserveSplits) {
    return tables.truncateTable(table, preserveSplits);
  }

  public CompletableFuture<Void> modifyTable(HTableDescriptor table) {
    return tables.modifyTable(table);
  }

  public CompletableFuture<Void> addColumn(TableName table, HColumnDescriptor family) {
    return tables.addColumn(table, family);
  }

  public CompletableFuture<Void> modifyColumn(TableName table, HColumnDescriptor family) {
    return tables.modifyColumn(table, family);
  }

  /** Deletes a family and all of its cells. */
  public CompletableFuture<Void> deleteColumn(TableName table, byte[] family) {
    return tables.deleteColumn(table, family);
  }

  public CompletableFuture<Void> createNamespace(NamespaceDescriptor namespace) {
    return namespaces.createNamespace(namespace);
  }

  public CompletableFuture<Void> modifyNamespace(NamespaceDescriptor namespace) {
    return namespaces.modifyNamespace(namespace);
  }

  public CompletableFuture<Void> deleteNamespace(String namespace) {
    return namespaces.deleteNamespace(namespace);
  }

  public CompletableFuture<NamespaceDescriptor> getNamespaceDescriptor(String namespace) {
    return namespaces.getNamespaceDescriptor(namespace);
  }

  public CompletableFuture<List<NamespaceDescriptor>> listNamespaceDescriptors() {
    return namespaces.listNamespaceDescriptors();
  }

  /** Writes the table's memory to files: all families, or the one given. */
  public CompletableFuture<Void> flush(TableName table, byte @Nullable [] family) {
    return tables.flush(table, family);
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
    return meta.list(table).thenApply(all -> all.stream().map(HRegionLocation::region).toList());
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
    return placement.split(table, row);
  }

  public CompletableFuture<Void> splitRegion(byte[] region, byte @Nullable [] row) {
    return placement.splitRegion(region, row);
  }

  public CompletableFuture<Void> mergeRegions(byte[][] names, boolean forcible) {
    return placement.mergeRegions(names, forcible);
  }

  /** Moves a region to the server; with null, to one that the master picks. */
  public CompletableFuture<Void> move(byte[] region, @Nullable ServerName server) {
    return placement.move(region, server);
  }

  public CompletableFuture<Void> assign(byte[] region) {
    return placement.assign(region);
  }

  public CompletableFuture<Void> unassign(byte[] region) {
    return placement.unassign(region);
  }

  /** Runs the balancer once; false if it is switched off or could not run. */
  public CompletableFuture<Boolean> balance() {
    return switches.balance();
  }

  /** Answers with the earlier setting. */
  public CompletableFuture<Boolean> balancerSwitch(boolean on, boolean synchronous) {
    return switches.balancerSwitch(on, synchronous);
  }

  public CompletableFuture<Boolean> isBalancerEnabled() {
    return switches.isBalancerEnabled();
  }

  /** Answers with the earlier setting. */
  public CompletableFuture<Boolean> splitSwitch(boolean on, boolean synchronous) {
    return switches.splitSwitch(on, synchronous);
  }

  /** Answers with the earlier setting. */
  public CompletableFuture<Boolean> mergeSwitch(boolean on, boolean synchronous) {
    return switches.mergeSwitch(on, synchronous);
  }

  public CompletableFuture<Boolean> isSplitEnabled() {
    return switches.isSplitEnabled();
  }

  public CompletableFuture<Boolean> isMergeEnabled() {
    return switches.isMergeEnabled();
  }

  /** Records the table as it is now, without copying its data. */
  public CompletableFuture<Void> snapshot(String name, TableName table) {
    return snapshots.snapshot(name, table);
  }

  public CompletableFuture<List<SnapshotDescription>> listSnapshots() {
    return snapshots.listSnapshots();
  }

  /** Makes a new table of a snapshot. */
  public CompletableFuture<Void> cloneSnapshot(String name, TableName table) {
    return snapshots.cloneSnapshot(name, table);
  }

  /** Takes the snapshot's table, which must be disabled or gone, back to the snapshot. */
  public CompletableFuture<Void> restoreSnapshot(String name) {
    return snapshots.restoreSnapshot(name);
  }

  public CompletableFuture<Void> deleteSnapshot(String name) {
    return snapshots.deleteSnapshot(name);
  }

  /** Sets a user's actions in one scope; with {@code merge}, adds to them. */
  public CompletableFuture<Void> grant(UserPermission permission, boolean merge) {
    return grants.grant(permission, merge);
  }

  /** Takes away the named actions, or all in that scope if none is named. */
  public CompletableFuture<Void> revoke(UserPermission permission) {
    return grants.revoke(permission);
  }

  /** The grants made in the scope of this permission, whose actions do not matter. */
  public CompletableFuture<List<UserPermission>> getUserPermissions(Permission scope) {
    return grants.getUserPermissions(scope);
  }

  public CompletableFuture<List<Boolean>> hasUserPermissions(
      String user, List<Permission> permissions) {
    return grants.hasUserPermissions(user, permissions);
  }

  /** Whether the cluster enforces its grants. */
  public CompletableFuture<Boolean> isAuthorizationEnabled() {
    return grants.isAuthorizationEnabled();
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
}
