package io.basaltdb.store;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is left of one family of a row once each era's rules have been applied in turn. */
record Survivors(StoredCursor cells, List<StoredCell> familyMarkers) {
  private static final int NEEDS_JUDGING =
      RowFormat.FAMILY_MARKERS
          | RowFormat.COLUMN_MARKERS
          | RowFormat.CELL_TTLS
          | RowFormat.SPILLED
          | RowFormat.UNCOUNTED_VERSIONS;

  /**
   * @param allMarkers whether every kept marker is wanted, not just those that can mask a kept Put
   */
  static Survivors of(
      Head head, @Nullable StoredCursor spilled, List<Era> eras, long now, boolean allMarkers) {
    return of(head, spilled, eras, now, Moments.FOREVER, allMarkers);
  }

  /** The same, but no TTL runs out after {@code expiredBy}. */
  static Survivors of(
      Head head,
      @Nullable StoredCursor spilled,
      List<Era> eras,
      long now,
      long expiredBy,
      boolean allMarkers) {
    StoredCursor cells = head.cells(spilled);
    List<StoredCell> familyMarkers = head.familyMarkers();
    if (!areAll(head, eras)) {
      boolean needsMarkers = allMarkers && head.has(RowFormat.COLUMN_MARKERS);
      for (int i = 0; i < eras.size(); i++) {
        if (eras.get(i).end() > head.firstMoment) {
          RetentionCursor retention =
              new RetentionCursor(
                  cells,
                  familyMarkers,
                  eras.get(i),
                  Math.max(now, head.lastMoment),
                  expiredBy,
                  needsMarkers);
          cells = retention;
          familyMarkers = retention.keptFamilyMarkers();
        }
      }
    }
    return new Survivors(cells, familyMarkers);
  }

  /** Uses the cells up. */
  RunWriter asRun(long moment, int capacityBytes) throws IOException {
    RunWriter run = new RunWriter(moment, capacityBytes);
    familyMarkers.forEach(run::add);
    for (StoredCell cell = cells.next(); cell != null; cell = cells.next()) {
      run.add(cell);
    }
    return run;
  }

  /** Whether the head plainly holds nothing dead and nothing that will expire. */
  static boolean areAll(Head head, List<Era> eras) {
    Era era = Era.current(eras);
    return head.runCount == 1
        && !head.has(NEEDS_JUDGING)
        && !era.rules().hasTtl()
        && head.firstMoment >= era.start();
  }

  /** Whether a version's fate is independent of the newer ones, so a seek may pass them unseen. */
  static boolean allowTimeSeeks(Head head, List<Era> eras) {
    if (head.spill == null || head.has(RowFormat.COLUMN_MARKERS)) {
      return false;
    }
    // No cell in a run takes fewer than three bytes.
    long mostCells = head.spill.cells() + (head.runCount == 1 ? 0 : head.length / 3);
    for (Era era : eras) {
      RetentionRules rules = era.rules();
      boolean counts =
          mostCells > rules.maxVersions() || (rules.hasTtl() && rules.minVersions() > 0);
      if (counts && era.end() > head.firstMoment) {
        return false;
      }
    }
    return true;
  }
}
