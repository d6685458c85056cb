package io.basaltdb.master.plan;

import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.proto.ServerName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Gives each region a standby by consistent hashing, so that the choice needs no stored state,
 * survives the owner's death, and changes little when a server comes or goes.
 */
public final class StandbyRing {
  private static final int POINTS_PER_SERVER = 64;

  private final TreeMap<Long, ServerName> ring = new TreeMap<>();
  private final List<ServerName> servers;
  private final boolean severalHosts;

  StandbyRing(List<ServerName> servers) {
    this.servers = servers;
    this.severalHosts = servers.stream().map(ServerName::host).distinct().count() > 1;
    for (ServerName server : servers) {
      new SplittableRandom(server.address().hashCode())
          .longs(POINTS_PER_SERVER)
          .forEach(point -> ring.put(point, server));
    }
  }

  /** The ids of the regions that each server should prefetch. */
  public static Map<ServerName, List<Long>> plan(Catalog catalog, ClusterView cluster) {
    StandbyRing ring = new StandbyRing(cluster.accepting());
    Map<ServerName, List<Long>> plan = new HashMap<>();
    for (RegionEntry region : catalog.regions().values()) {
      if (region.serving()) {
        ring.standbyOf(region.id(), region.owner())
            .ifPresent(
                server -> plan.computeIfAbsent(server, key -> new ArrayList<>()).add(region.id()));
      }
    }
    return plan;
  }

  /** Never the owner, and on another machine if there is one. */
  Optional<ServerName> standbyOf(long regionId, ServerName owner) {
    if (servers.stream().allMatch(owner::equals)) {
      return Optional.empty();
    }
    long point = new SplittableRandom(regionId).nextLong();
    while (true) {
      Map.Entry<Long, ServerName> next = ring.higherEntry(point);
      next = next == null ? ring.firstEntry() : next;
      ServerName server = next.getValue();
      if (severalHosts ? !server.host().equals(owner.host()) : !server.equals(owner)) {
        return Optional.of(server);
      }
      point = next.getKey();
    }
  }
}
