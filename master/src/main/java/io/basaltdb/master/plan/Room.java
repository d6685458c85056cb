package io.basaltdb.master.plan;

import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.catalog.TableEntry;
import io.basaltdb.master.wire.CatalogWire.Phase;
import io.basaltdb.proto.Footprint;
import io.basaltdb.proto.ServerName;
import java.util.HashMap;
import java.util.Map;

/**
 * What each server has left for more regions during one round of planning. A moving region takes
 * room at both ends. It counts the catalog only when first asked.
 */
final class Room {
  private final Catalog catalog;
  private final ClusterView cluster;
  private final Map<ServerName, Footprint> taken = new HashMap<>();
  private boolean counted;
  private boolean freeing;

  Room(Catalog catalog, ClusterView cluster) {
    this.catalog = catalog;
    this.cluster = cluster;
  }

  boolean has(ServerName server, TableEntry table) {
    return free(server).holds(table.regionFootprint()) > 0;
  }

  /** Takes room for one of the table's regions, if the server has it. */
  boolean take(ServerName server, TableEntry table) {
    boolean has = has(server, table);
    if (has) {
      charge(server, table);
    }
    return has;
  }

  /** Whether some of the room that is taken is about to be given back. */
  boolean freeing() {
    count();
    return freeing;
  }

  void noteFreeing() {
    freeing = true;
  }

  Footprint free(ServerName server) {
    count();
    return cluster.status(server).capacity().minus(taken.getOrDefault(server, Footprint.NONE));
  }

  private void count() {
    if (counted) {
      return;
    }
    counted = true;
    for (TableEntry table : catalog.tables().values()) {
      for (RegionEntry region : catalog.regionsOf(table.name())) {
        if (region.phase() != Phase.CLOSED && cluster.alive(region.owner())) {
          charge(region.owner(), table);
          if (!region.merging()) {
            region.destination().ifPresent(server -> charge(server, table));
          }
          freeing |= !Reconciler.wanted(table, region) || region.destination().isPresent();
        }
      }
    }
  }

  private void charge(ServerName server, TableEntry table) {
    taken.merge(server, table.regionFootprint(), Footprint::plus);
  }
}
