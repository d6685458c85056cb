package io.basaltdb.store;

import io.basaltdb.proto.CellView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves the cells of a large row to one key each, and purges the dead ones among them.
 *
 * <p>A spill only relocates cells, births included, so it reads nothing and costs what the head
 * does. A purge reads the whole row, and so waits until the row has doubled, was deleted or is
 * swept.
 *
 * <p>Threads: any, one at a time per store. Nobody else writes spilled keys or a spilled head's
 * first run.
 */
final class Spiller {
  private static final int PURGE_BATCH_KEYS = 4096;
  private static final int SPILLED_FLAGS =
      RowFormat.COLUMN_MARKERS | RowFormat.CELL_TTLS | RowFormat.LARGE_VALUES;

  private final Database database;
  private final StoreWriter writer;

  Spiller(Database database, StoreWriter writer) {
    this.database = database;
    this.writer = writer;
  }

  /**
   * Spills a head that holds every write to its row up to {@code moment}. Returns false if another
   * fold has replaced it.
   */
  synchronized boolean spill(
      ReadView view, Family family, byte[] row, Head head, long moment, @Nullable Census census)
      throws IOException {
    List<byte[]> entries = new ArrayList<>();
    StoredCursor cells = head.cells(null);
    for (StoredCell cell = cells.next(); cell != null; cell = cells.next()) {
      entries.add(SpilledCursor.key(row, cell));
      entries.add(SpilledCursor.value(cell));
    }
    int added = entries.size() / 2;
    Spill before = head.spill;
    Spill spill =
        before == null
            ? new Spill(added, added, head.firstMoment)
            : new Spill(before.cells() + added, before.cellsAtPurge(), before.judgedMoment());
    byte[] stub = stub(moment, spill, head.flags() & SPILLED_FLAGS, head.familyMarkers());
    StoreWriter.Changes puts =
        batch -> {
          for (int i = 0; i < entries.size(); i += 2) {
            batch.put(family.handle(), entries.get(i), entries.get(i + 1));
          }
        };
    if (!writer.replaceHead(view, family, row, head, stub, puts, true)) {
      return false;
    }
    if (census != null || head.awaitsPurge() || spill.cells() > 2 * spill.cellsAtPurge()) {
      try (ReadView present = new ReadView(database, writer, ReadMode.BLOCKING, false)) {
        Head remaining = new Head(stub);
        byte[] purged = purge(present, view.eras(family), family, row, remaining, census);
        // Through the first view, since runs may have been appended before the second began.
        return writer.replaceHead(view, family, row, remaining, purged, batch -> {}, true);
      }
    }
    return true;
  }

  /** Deletes the dead among a row's spilled cells, and returns the head that describes the rest. */
  private byte[] purge(
      ReadView view, List<Era> eras, Family family, byte[] row, Head head, @Nullable Census census)
      throws IOException {
    long moment = head.lastMoment;
    Survivors survivors =
        Survivors.of(head, new SpilledCursor(view, family, row), eras, moment, true);
    DeadCells cells = new DeadCells(new SpilledCursor(view, family, row), survivors.cells());
    List<byte[]> dead = new ArrayList<>();
    CellView column = new CellView();
    long alive = 0;
    int flags = 0;
    for (StoredCell cell = cells.next(); cell != null; cell = cells.next()) {
      // One dead cell may be why another is dead, so a column's go together.
      if (dead.size() >= PURGE_BATCH_KEYS && cell.compareQualifier(column) != 0) {
        delete(family, dead);
      }
      column.setQualifier(cell.qualifierArray, cell.qualifierOffset, cell.qualifierLength);
      if (cells.isAlive()) {
        alive++;
        flags |= RowFormat.runFlags(cell);
        if (census != null) {
          census.addCell(cell, family.rules(), false);
        }
      } else {
        dead.add(SpilledCursor.key(row, cell));
        if (cell.isLarge()) {
          dead.add(KeySpace.largeValueKey(row, cell));
        }
      }
    }
    delete(family, dead);
    List<StoredCell> markers = survivors.familyMarkers();
    byte[] result;
    if (alive > 0) {
      result = stub(moment, new Spill(alive, alive, moment), flags, markers);
    } else {
      RunWriter run = new RunWriter(moment, 0);
      markers.forEach(run::add);
      result = markers.isEmpty() ? CellView.NO_BYTES : run.finish();
    }
    if (census != null) {
      census.addHead(row, result.length);
      markers.forEach(marker -> census.addCell(marker, family.rules(), true));
    }
    return result;
  }

  private void delete(Family family, List<byte[]> keys) throws IOException {
    if (!keys.isEmpty()) {
      writer.write(
          batch -> {
            for (byte[] key : keys) {
              batch.delete(family.handle(), key);
            }
          });
      keys.clear();
    }
  }

  private static byte[] stub(long moment, Spill spill, int flags, List<StoredCell> familyMarkers) {
    RunWriter run = RunWriter.spilled(moment, spill, flags);
    familyMarkers.forEach(run::add);
    return run.finish();
  }
}
