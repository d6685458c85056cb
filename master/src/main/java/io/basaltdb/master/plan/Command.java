package io.basaltdb.master.plan;

import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.catalog.TableEntry;
import io.basaltdb.master.wire.CatalogWire.Phase;
import java.util.Optional;

/**
 * What a region's owner must do for the catalog to come true. It is derived from the catalog alone
 * and is safe to repeat, so a new master simply sends it again.
 */
public record Command(Kind kind, TableEntry table, RegionEntry region) {
  /** A region has at most one at a time, chosen by its phase. */
  public enum Kind {
    OPEN,
    PREPARE,
    CLOSE,
    FLUSH
  }

  /** Equal for repeats of one command. */
  public record Key(Kind kind, long epoch, long flushProcedure) {}

  static Optional<Command> dueFor(TableEntry table, RegionEntry region) {
    return kindDue(region).map(kind -> new Command(kind, table, region));
  }

  private static Optional<Kind> kindDue(RegionEntry region) {
    return switch (region.phase()) {
      case OPENING -> Optional.of(Kind.OPEN);
      case PREPARING -> Optional.of(Kind.PREPARE);
      case CLOSING -> Optional.of(Kind.CLOSE);
      case OPEN -> region.status().hasFlushProcedure() ? Optional.of(Kind.FLUSH) : Optional.empty();
      case PREPARED, CLOSED -> Optional.empty();
    };
  }

  public Key key() {
    return new Key(
        kind, region.epoch(), kind == Kind.FLUSH ? region.status().getFlushProcedure() : 0);
  }

  /**
   * Records the server's answer, unless the catalog has moved on since.
   *
   * @param openFailure why an open failed for good
   */
  public void answered(CatalogEdit edit, Optional<String> openFailure) {
    edit.catalog()
        .findRegion(region.name())
        .filter(now -> dueFor(table, now).map(Command::key).equals(Optional.of(key())))
        .map(now -> after(now, openFailure, edit.nowMillis()))
        .ifPresent(edit::put);
  }

  private RegionEntry after(RegionEntry now, Optional<String> openFailure, long nowMillis) {
    return switch (kind) {
      case OPEN ->
          openFailure.isPresent()
              ? now.failedToOpen(openFailure.get(), nowMillis)
              : now.opened(nowMillis);
      case PREPARE -> now.inPhase(Phase.PREPARED);
      case CLOSE -> now.closed();
      case FLUSH -> now.flushed();
    };
  }
}
