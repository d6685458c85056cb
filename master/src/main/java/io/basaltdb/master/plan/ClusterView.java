package io.basaltdb.master.plan;

import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.proto.ServerName;
import java.util.List;
import java.util.Map;

/**
 * The region servers at one instant. One that the catalog names and this view lacks is dead, since
 * a server that has left ZooKeeper never returns under the same name.
 *
 * @param settled false while a new master waits for servers that are starting with it
 * @param standbys whether servers prefetch for each other, which pays only on a remote root
 */
public record ClusterView(
    Map<ServerName, ServerStatus> servers, boolean settled, boolean standbys) {
  public boolean alive(ServerName server) {
    return servers.containsKey(server);
  }

  public ServerStatus status(ServerName server) {
    return servers.getOrDefault(server, ServerStatus.UNHEARD);
  }

  public boolean accepts(ServerName server) {
    return status(server).acceptsRegions();
  }

  /** The servers that take regions, sorted. */
  public List<ServerName> accepting() {
    return servers.keySet().stream().filter(this::accepts).sorted().toList();
  }

  public RegionUsage usage(RegionEntry region) {
    return region.server() == null
        ? RegionUsage.UNKNOWN
        : status(region.server()).regions().getOrDefault(region.epoch(), RegionUsage.UNKNOWN);
  }
}
