package io.basaltdb.client;

import io.basaltdb.proto.RegionInfo;
import io.basaltdb.proto.wire.MasterWire;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cluster as the master saw it at one moment. */
public final class ClusterStatus {
  private final MasterWire.ClusterStatus wire;
  private final Map<ServerName, ServerLoad> servers = new LinkedHashMap<>();

  ClusterStatus(MasterWire.ClusterStatus wire) {
    this.wire = wire;
    wire.getLiveServersList()
        .forEach(
            server ->
                servers.put(
                    ServerName.fromWire(server.getServer()),
                    new ServerLoad(server.getServerLoad())));
  }

  public String getHBaseVersion() {
    return wire.getHbaseVersion().getVersion();
  }

  public String getClusterId() {
    return wire.getClusterId().getClusterId();
  }

  public ServerName getMaster() {
    return ServerName.fromWire(wire.getMaster());
  }

  public List<ServerName> getBackupMasters() {
    return wire.getBackupMastersList().stream().map(ServerName::fromWire).toList();
  }

  public int getBackupMastersSize() {
    return wire.getBackupMastersCount();
  }

  public List<ServerName> getServers() {
    return List.copyOf(servers.keySet());
  }

  public int getServersSize() {
    return servers.size();
  }

  public @Nullable ServerLoad getLoad(ServerName server) {
    return servers.get(server);
  }

  public Map<ServerName, ServerLoad> getLiveServerMetrics() {
    return Collections.unmodifiableMap(servers);
  }

  public List<ServerName> getDeadServerNames() {
    return wire.getDeadServersList().stream().map(ServerName::fromWire).toList();
  }

  public int getDeadServers() {
    return wire.getDeadServersCount();
  }

  public int getRegionsCount() {
    return servers.values().stream().mapToInt(ServerLoad::getNumberOfRegions).sum();
  }

  public long getRequestsCount() {
    return servers.values().stream().mapToLong(ServerLoad::getNumberOfRequests).sum();
  }

  /** Regions per server. */
  public double getAverageLoad() {
    return (double) getRegionsCount() / Math.max(1, servers.size());
  }

  public boolean isBalancerOn() {
    return wire.getBalancerOn();
  }

  /** Each region that is opening, closing, splitting or merging, with the name of its state. */
  public Map<HRegionInfo, String> getRegionsInTransition() {
    Map<HRegionInfo, String> states = new LinkedHashMap<>();
    wire.getRegionsInTransitionList()
        .forEach(
            region ->
                states.put(
                    new HRegionInfo(RegionInfo.fromWire(region.getRegionState().getRegionInfo())),
                    region.getRegionState().getState().name()));
    return states;
  }
}
