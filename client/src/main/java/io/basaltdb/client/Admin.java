package io.basaltdb.client;

import static io.basaltdb.client.rpc.Futures.await;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Manages tables, namespaces, regions and the cluster. Each call blocks; {@link AsyncAdmin}
 * documents them. Thread-safe.
 */
public sealed class Admin implements Closeable permits HBaseAdmin {
  private static final Pattern ANY = Pattern.compile(".*");

  private final Connection connection;
  private final AsyncAdmin async;

  Admin(Connection connection) {
    this.connection = connection;
    async = new AsyncAdmin(connection.cluster);
  }

  /** The same calls as futures. */
  public AsyncAdmin async() {
    return async;
  }

  public Configuration getConfiguration() {
    return connection.getConfiguration();
  }

  public boolean tableExists(TableName table) throws IOException {
    return await(async.tableExists(table));
  }

  public boolean isTableEnabled(TableName table) throws IOException {
    return await(async.isTableEnabled(table));
  }

  public boolean isTableDisabled(TableName table) throws IOException {
    return await(async.isTableDisabled(table));
  }

  public boolean isTableAvailable(TableName table) throws IOException {
    return await(async.isTableAvailable(table));
  }

  public TableName[] listTableNames(Pattern pattern, boolean includeSystemTables)
      throws IOException {
    return await(async.listTableNames(pattern, includeSystemTables)).toArray(TableName[]::new);
  }

  public TableName[] listTableNames() throws IOException {
    return listTableNames(ANY);
  }

  public TableName[] listTableNames(String regex) throws IOException {
    return listTableNames(Pattern.compile(regex));
  }

  public TableName[] listTableNames(Pattern pattern) throws IOException {
    return listTableNames(pattern, false);
  }

  public TableName[] listTableNamesByNamespace(String namespace) throws IOException {
    return await(async.listTableNamesByNamespace(namespace)).toArray(TableName[]::new);
  }

  public List<HTableDescriptor> listTableDescriptors(Pattern pattern) throws IOException {
    return await(async.listTableDescriptors(pattern));
  }

  public List<HTableDescriptor> listTableDescriptors() throws IOException {
    return listTableDescriptors(ANY);
  }

  public HTableDescriptor[] listTables() throws IOException {
    return listTables(ANY);
  }

  public HTableDescriptor[] listTables(String regex) throws IOException {
    return listTables(Pattern.compile(regex));
  }

  public HTableDescriptor[] listTables(Pattern pattern) throws IOException {
    return listTableDescriptors(pattern).toArray(HTableDescriptor[]::new);
  }

  public HTableDescriptor[] listTableDescriptorsByNamespace(String namespace) throws IOException {
    return await(async.listTableDescriptorsByNamespace(namespace)).toArray(HTableDescriptor[]::new);
  }

  public HTableDescriptor getTableDescriptor(TableName table) throws IOException {
    return await(async.getTableDescriptor(table));
  }

  public void createTable(HTableDescriptor table, byte @Nullable [][] splitKeys)
      throws IOException {
    await(async.createTable(table, splitKeys));
  }

  public void createTable(HTableDescriptor table) throws IOException {
    createTable(table, null);
  }

  /**
   * The first region ends at {@code low}, the last starts at {@code high}, and the others are even.
   */
  public void createTable(HTableDescriptor table, byte[] low, byte[] high, int regions)
      throws IOException {
    if (regions < 3) {
      throw new IllegalArgumentException("Two keys make at least 3 regions, not " + regions);
    }
    createTable(table, Bytes.split(low, high, regions - 3));
  }

  public void enableTable(TableName table) throws IOException {
    await(async.enableTable(table));
  }

  public void disableTable(TableName table) throws IOException {
    await(async.disableTable(table));
  }

  public void deleteTable(TableName table) throws IOException {
    await(async.deleteTable(table));
  }

  public void truncateTable(TableName table, boolean preserveSplits) throws IOException {
    await(async.truncateTable(table, preserveSplits));
  }

  public void modifyTable(HTableDescriptor table) throws IOException {
    await(async.modifyTable(table));
  }

  public void modifyTable(TableName name, HTableDescriptor table) throws IOException {
    if (!name.equals(table.getTableName())) {
      throw new IllegalArgumentException(
          "The descriptor is of table " + table.getTableName() + ", not " + name);
    }
    modifyTable(table);
  }

  public void addColumn(TableName table, HColumnDescriptor family) throws IOException {
    await(async.addColumn(table, family));
  }

  public void modifyColumn(TableName table, HColumnDescriptor family) throws IOException {
    await(async.modifyColumn(table, family));
  }

  public void deleteColumn(TableName table, byte[] family) throws IOException {
    await(async.deleteColumn(table, family));
  }

  public void createNamespace(NamespaceDescriptor namespace) throws IOException {
    await(async.createNamespace(namespace));
  }

  public void modifyNamespace(NamespaceDescriptor namespace) throws IOException {
    await(async.modifyNamespace(namespace));
  }

  public void deleteNamespace(String namespace) throws IOException {
    await(async.deleteNamespace(namespace));
  }

  public NamespaceDescriptor getNamespaceDescriptor(String namespace) throws IOException {
    return await(async.getNamespaceDescriptor(namespace));
  }

  public NamespaceDescriptor[] listNamespaceDescriptors() throws IOException {
    return await(async.listNamespaceDescriptors()).toArray(NamespaceDescriptor[]::new);
  }

  public void flush(TableName table, byte @Nullable [] family) throws IOException {
    await(async.flush(table, family));
  }

  public void flush(TableName table) throws IOException {
    flush(table, null);
  }

  public void flushRegion(byte[] region) throws IOException {
    await(async.flushRegion(region));
  }

  public void compact(TableName table, byte @Nullable [] family) throws IOException {
    await(async.compact(table, family));
  }

  public void compact(TableName table) throws IOException {
    compact(table, null);
  }

  public void compactRegion(byte[] region, byte @Nullable [] family) throws IOException {
    await(async.compactRegion(region, family));
  }

  public void compactRegion(byte[] region) throws IOException {
    compactRegion(region, null);
  }

  public void majorCompact(TableName table, byte @Nullable [] family) throws IOException {
    await(async.majorCompact(table, family));
  }

  public void majorCompact(TableName table) throws IOException {
    majorCompact(table, null);
  }

  public void majorCompactRegion(byte[] region, byte @Nullable [] family) throws IOException {
    await(async.majorCompactRegion(region, family));
  }

  public void majorCompactRegion(byte[] region) throws IOException {
    majorCompactRegion(region, null);
  }

  public CompactionState getCompactionState(TableName table) throws IOException {
    return await(async.getCompactionState(table));
  }

  public List<HRegionInfo> getRegions(TableName table) throws IOException {
    return await(async.getRegions(table));
  }

  public List<HRegionInfo> getTableRegions(TableName table) throws IOException {
    return getRegions(table);
  }

  public List<HRegionInfo> getOnlineRegions(ServerName server) throws IOException {
    return await(async.getOnlineRegions(server));
  }

  public List<RegionLoad> getRegionLoads(ServerName server, TableName table) throws IOException {
    return await(async.getRegionLoads(server, table));
  }

  public void split(TableName table, byte @Nullable [] row) throws IOException {
    await(async.split(table, row));
  }

  public void split(TableName table) throws IOException {
    split(table, null);
  }

  public void splitRegion(byte[] region, byte @Nullable [] row) throws IOException {
    await(async.splitRegion(region, row));
  }

  public void splitRegion(byte[] region) throws IOException {
    splitRegion(region, null);
  }

  public void mergeRegions(byte[][] names, boolean forcible) throws IOException {
    await(async.mergeRegions(names, forcible));
  }

  public void mergeRegions(byte[] first, byte[] second, boolean forcible) throws IOException {
    mergeRegions(new byte[][] {first, second}, forcible);
  }

  public void move(byte[] region, @Nullable ServerName server) throws IOException {
    await(async.move(region, server));
  }

  public void move(byte[] region) throws IOException {
    move(region, null);
  }

  public void assign(byte[] region) throws IOException {
    await(async.assign(region));
  }

  public void unassign(byte[] region) throws IOException {
    await(async.unassign(region));
  }

  public boolean balance() throws IOException {
    return await(async.balance());
  }

  public boolean balancer() throws IOException {
    return balance();
  }

  public boolean balancerSwitch(boolean on, boolean synchronous) throws IOException {
    return await(async.balancerSwitch(on, synchronous));
  }

  public boolean setBalancerRunning(boolean on, boolean synchronous) throws IOException {
    return balancerSwitch(on, synchronous);
  }

  public boolean isBalancerEnabled() throws IOException {
    return await(async.isBalancerEnabled());
  }

  public boolean splitSwitch(boolean on, boolean synchronous) throws IOException {
    return await(async.splitSwitch(on, synchronous));
  }

  public boolean mergeSwitch(boolean on, boolean synchronous) throws IOException {
    return await(async.mergeSwitch(on, synchronous));
  }

  public boolean isSplitEnabled() throws IOException {
    return await(async.isSplitEnabled());
  }

  public boolean isMergeEnabled() throws IOException {
    return await(async.isMergeEnabled());
  }

  public void snapshot(String name, TableName table) throws IOException {
    await(async.snapshot(name, table));
  }

  public List<SnapshotDescription> listSnapshots() throws IOException {
    return await(async.listSnapshots());
  }

  public void cloneSnapshot(String name, TableName table) throws IOException {
    await(async.cloneSnapshot(name, table));
  }

  public void restoreSnapshot(String name) throws IOException {
    await(async.restoreSnapshot(name));
  }

  public void deleteSnapshot(String name) throws IOException {
    await(async.deleteSnapshot(name));
  }

  public void grant(UserPermission permission, boolean merge) throws IOException {
    await(async.grant(permission, merge));
  }

  public void revoke(UserPermission permission) throws IOException {
    await(async.revoke(permission));
  }

  public List<UserPermission> getUserPermissions(Permission scope) throws IOException {
    return await(async.getUserPermissions(scope));
  }

  public List<Boolean> hasUserPermissions(String user, List<Permission> permissions)
      throws IOException {
    return await(async.hasUserPermissions(user, permissions));
  }

  public boolean isAuthorizationEnabled() throws IOException {
    return await(async.isAuthorizationEnabled());
  }

  public boolean isMasterRunning() throws IOException {
    return await(async.isMasterRunning());
  }

  public ClusterStatus getClusterStatus() throws IOException {
    return await(async.getClusterStatus());
  }

  public void stopRegionServer(String address) throws IOException {
    await(async.stopRegionServer(address));
  }

  /** An admin holds nothing that must be released. */
  @Override
  public void close() throws IOException {}
}
