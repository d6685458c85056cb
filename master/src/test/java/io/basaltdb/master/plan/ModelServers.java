package io.basaltdb.master.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.proto.RegionInfo;
import io.basaltdb.proto.ServerName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Region servers and a root directory that keep the promises of cluster.proto and no more. A row
 * that is only in a log reaches its own region's next owner, but never a child.
 */
final class ModelServers {
  record Held(ServerName server, long epoch, RegionInfo info, long schemaVersion) {}

  final Map<ServerName, ServerStatus> alive = new TreeMap<>();
  final Map<Long, Held> held = new TreeMap<>();
  private final Map<Long, Set<ByteString>> published = new HashMap<>();
  private final Map<Long, Set<ByteString>> logged = new HashMap<>();
  private final Map<Long, Optional<String>> openAnswers = new HashMap<>();

  void kill(ServerName server) {
    alive.remove(server);
    held.values().removeIf(region -> region.server().equals(server));
  }

  /** Carries out a command that may be a late copy, and returns why an open failed. */
  Optional<String> execute(Command command, boolean diskFails) {
    RegionEntry region = command.region();
    if (command.kind() == Command.Kind.OPEN) {
      return openAnswers.computeIfAbsent(
          region.epoch(), epoch -> diskFails ? Optional.of("disk full") : open(command));
    }
    Held holder = held.get(region.id());
    if (holder != null && holder.epoch() == region.epoch()) {
      publish(region.id());
      if (command.kind() == Command.Kind.CLOSE) {
        held.remove(region.id());
      }
    }
    return Optional.empty();
  }

  private Optional<String> open(Command command) {
    RegionEntry region = command.region();
    if (!published.containsKey(region.id())) {
      assertThat(region.status().hasOpenedMillis()).as("must exist, and does not").isFalse();
      Set<ByteString> rows = new HashSet<>();
      for (long parent : region.status().getParentsList()) {
        assertThat(held).as("a parent that still serves").doesNotContainKey(parent);
        rows.addAll(published.get(parent));
      }
      rows.removeIf(row -> !region.info().contains(row.toByteArray()));
      published.put(region.id(), rows);
    }
    publish(region.id());
    Held earlier =
        held.put(
            region.id(),
            new Held(
                region.owner(), region.epoch(), region.info(), command.table().schemaVersion()));
    assertThat(earlier).as("a second owner").isNull();
    return Optional.empty();
  }

  private void publish(long regionId) {
    published.get(regionId).addAll(logged.getOrDefault(regionId, Set.of()));
    logged.remove(regionId);
  }

  /** Whether the write was acknowledged. */
  boolean write(ByteString row) {
    List<Held> owners = new ArrayList<>(held.values());
    owners.removeIf(region -> !region.info().contains(row.toByteArray()));
    assertThat(owners).as("regions that serve one row").hasSizeLessThan(2);
    owners.forEach(
        owner -> logged.computeIfAbsent(owner.info().regionId(), id -> new HashSet<>()).add(row));
    return !owners.isEmpty();
  }

  Set<ByteString> servedRows() {
    Set<ByteString> rows = new HashSet<>();
    for (long id : held.keySet()) {
      rows.addAll(published.get(id));
      rows.addAll(logged.getOrDefault(id, Set.of()));
    }
    return rows;
  }
}
