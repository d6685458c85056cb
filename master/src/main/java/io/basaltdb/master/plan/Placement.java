package io.basaltdb.master.plan;

import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.wire.CatalogWire.Phase;
import io.basaltdb.proto.ServerName;
import io.basaltdb.proto.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses servers during one round of planning, counting its own choices as it goes. It counts the
 * catalog only when first asked, since most rounds place nothing.
 */
public final class Placement {
  /** How many of one server's regions may be closing and reopening by choice at once. */
  static final int MAX_CHANGES_PER_SERVER = 4;

  private static final class Tally {
    private final ServerName server;
    private int regions;
    private int regionsOfTable;
    private int changing;

    Tally(ServerName server) {
      this.server = server;
    }
  }

  private final Catalog catalog;
  private final ClusterView cluster;
  private final List<ServerName> accepting;
  private final Map<String, ServerName> acceptingByAddress = new HashMap<>();
  private final Map<ServerName, Tally> tallies = new HashMap<>();

  /** The accepting servers, ranked for {@link #rankedTable}. */
  private final TreeSet<Tally> ranking =
      new TreeSet<>(
          Comparator.<Tally>comparingInt(tally -> tally.regionsOfTable)
              .thenComparingInt(tally -> tally.regions)
              .thenComparing(tally -> tally.server));

  private boolean counted;
  private @Nullable TableName rankedTable;
  private @Nullable StandbyRing ring;

  public Placement(Catalog catalog, ClusterView cluster) {
    this.catalog = catalog;
    this.cluster = cluster;
    this.accepting = cluster.accepting();
    accepting.forEach(server -> acceptingByAddress.put(server.address(), server));
  }

  boolean canPlace() {
    return cluster.settled() && !accepting.isEmpty();
  }

  /** Prefers a server that has the region's files: its destination, last home or standby. */
  Optional<ServerName> forOpening(RegionEntry region) {
    ServerName last = region.server();
    if (last != null && !region.status().hasFailure()) {
      Optional<ServerName> warm =
          region
              .destination()
              .filter(server -> cluster.alive(server) && !cluster.status(server).draining())
              .or(() -> Optional.ofNullable(acceptingByAddress.get(last.address())))
              .or(() -> cluster.standbys() ? standbyOf(region) : Optional.empty());
      if (warm.isPresent()) {
        return warm;
      }
    }
    if (!canPlace()) {
      return Optional.empty();
    }
    return Optional.of(
        region.status().hasFailure()
            ? accepting.get((accepting.indexOf(region.owner()) + 1) % accepting.size())
            : emptiest(region));
  }

  /** Where a move with no stated destination goes; empty if the owner is the only server. */
  public Optional<ServerName> elsewhere(RegionEntry region) {
    rank(region.info().table());
    return ranking.stream()
        .map(tally -> tally.server)
        .filter(server -> !server.equals(region.server()))
        .findFirst();
  }

  /** The server with the fewest regions of this table, and then of all. Needs {@link #canPlace}. */
  ServerName emptiest(RegionEntry region) {
    rank(region.info().table());
    Tally tally = ranking.first();
    ranking.remove(tally);
    tally.regions++;
    tally.regionsOfTable++;
    ranking.add(tally);
    return tally.server;
  }

  /** Whether one more of the server's regions may start a change; if so, it is counted. */
  boolean takeTurn(ServerName server) {
    count();
    return tally(server).changing++ < MAX_CHANGES_PER_SERVER;
  }

  private Optional<ServerName> standbyOf(RegionEntry region) {
    if (ring == null) {
      ring = new StandbyRing(accepting);
    }
    return cluster.settled() ? ring.standbyOf(region.id(), region.owner()) : Optional.empty();
  }

  private void count() {
    if (counted) {
      return;
    }
    counted = true;
    for (RegionEntry region : catalog.regions().values()) {
      if (region.phase() != Phase.CLOSED) {
        tally(home(region)).regions++;
        tally(region.owner()).changing += region.phase() == Phase.OPEN ? 0 : 1;
      }
    }
  }

  private void rank(TableName table) {
    if (table.equals(rankedTable)) {
      return;
    }
    count();
    rankedTable = table;
    ranking.clear();
    tallies.values().forEach(tally -> tally.regionsOfTable = 0);
    for (RegionEntry region : catalog.regionsOf(table)) {
      if (region.phase() != Phase.CLOSED) {
        tally(home(region)).regionsOfTable++;
      }
    }
    accepting.forEach(server -> ranking.add(tally(server)));
  }

  private static ServerName home(RegionEntry region) {
    return region.destination().orElse(region.owner());
  }

  private Tally tally(ServerName server) {
    return tallies.computeIfAbsent(server, Tally::new);
  }
}
