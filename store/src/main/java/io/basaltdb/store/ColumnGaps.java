package io.basaltdb.store;

import io.basaltdb.proto.CellView;
import io.basaltdb.store.Gaps.Gap;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Leaves a spilled row's known {@link Gaps} out of its cells before they are judged, and has a
 * {@link Survey} made where many turn out dead.
 *
 * <p>A cell's fate depends on no other column and on no older timestamp. So a gap may begin within
 * a column, and always ends where one begins.
 */
final class ColumnGaps implements StoredCursor {
  /** These gaps lie in a key space of their own, where nothing is stored. */
  private static final byte PREFIX = 'c';

  private final StoredCursor source;
  private final ReadView view;
  private final Family family;
  private final byte[] row;
  private final Gaps gaps;
  private long gapSteps;
  private int surveys;

  // The next gap. With no end, it takes the rest of the row.
  private @Nullable CellView gapStart;
  private @Nullable CellView gapEnd;
  private boolean ended;

  /** Where the reader has been looking for a live cell from. */
  private final CellView edge = new CellView();

  private long steps;

  /** The column in which those steps became too many. */
  private @Nullable CellView farColumn;

  ColumnGaps(StoredCursor source, ReadView view, Family family, byte[] row) {
    this.source = source;
    this.view = view;
    this.family = family;
    this.row = row;
    gaps = view.gaps(family);
    gapSteps = view.limits().gapSteps();
    edge.timestamp = Long.MAX_VALUE;
    if (!gaps.isEmpty()) {
      lookAheadFrom(prefix(row).toArray());
    }
  }

  /** The key of the cells of this one's column from this timestamp down; -1 is past them all. */
  static byte[] place(byte[] row, CellView column, long timestamp) {
    return KeySpace.putName(
            prefix(row), column.qualifierArray, column.qualifierOffset, column.qualifierLength)
        .putLong(Long.MAX_VALUE - timestamp)
        .toArray();
  }

  static byte[] limit(byte[] row) {
    byte[] limit = prefix(row).toArray();
    limit[limit.length - 1]++;
    return limit;
  }

  /** Takes the cells of a run out of its row's gaps. */
  static Gaps cut(Gaps gaps, Family family, byte[] row, byte[] run) throws IOException {
    Gap first = gaps.from(new byte[] {PREFIX});
    if (first == null || first.start[0] != PREFIX) {
      return gaps;
    }
    byte[] start = prefix(row).toArray();
    if (!gaps.touches(start, limit(row))) {
      return gaps;
    }
    // A write that was in flight can take a newer version away before an older one expired.
    boolean savesOlder = family.rules().minVersions() > 0;
    Head head = new Head(run);
    if (savesOlder && head.has(RowFormat.FAMILY_MARKERS)) {
      return gaps.without(start, limit(row));
    }
    // After so many cuts the other cells go as one range, which bounds the cost of a large write.
    StoredCursor cells = head.cells(null);
    StoredCell cell = cells.next();
    if (cell == null) {
      return gaps;
    }
    byte[] from = place(row, cell, Long.MAX_VALUE);
    Gaps rest = gaps;
    for (int cuts = 0; cell != null; cuts++) {
      StoredCell last = cell.twin();
      cell = cells.next();
      if (cuts < Gaps.MOST_PIECES || cell == null) {
        rest = rest.without(from, place(row, last, savesOlder ? -1 : last.timestamp - 1));
        from = cell == null ? from : place(row, cell, Long.MAX_VALUE);
      }
    }
    return rest;
  }

  @Override
  public @Nullable StoredCell next() throws IOException {
    while (!ended) {
      StoredCell cell = source.next();
      if (cell == null) {
        break;
      }
      if (!leapsFrom(cell)) {
        if (++steps > gapSteps && farColumn == null) {
          farColumn = cell.twin();
        }
        return cell;
      }
    }
    return null;
  }

  @Override
  public void seek(byte[] array, int offset, int length, long maxTimestamp) throws IOException {
    if (!ended) {
      source.seek(array, offset, length, maxTimestamp);
    }
  }

  /** Says that the reader wants nothing before this place. */
  void noteSought(byte[] array, int offset, int length, long maxTimestamp) {
    edge.setQualifier(array, offset, length);
    edge.timestamp = Math.max(maxTimestamp, -1);
    steps = 0;
    farColumn = null;
  }

  /** Says that the reader has come to a live cell, or with null to the end. */
  void noteFound(@Nullable CellView live) throws IOException {
    if (farColumn != null && (live == null || live.compareQualifier(farColumn) != 0)) {
      Survey.ofColumns(view, family, row, edge);
      gapSteps *= ++surveys > Gaps.EAGER_SURVEYS ? 2 : 1;
    }
    farColumn = null;
    if (live != null) {
      noteSought(
          live.qualifierArray, live.qualifierOffset, live.qualifierLength, live.timestamp - 1);
    }
  }

  /** If the cell lies in a gap, moves past that. */
  private boolean leapsFrom(StoredCell cell) throws IOException {
    if (gapStart == null || isBefore(cell, gapStart)) {
      return false;
    }
    if (gapEnd != null && !isBefore(cell, gapEnd)) {
      lookAheadFrom(place(row, cell, cell.timestamp));
      return leapsFrom(cell);
    }
    CellView end = gapEnd;
    ended = end == null;
    if (end != null) {
      source.seek(end.qualifierArray, 0, end.qualifierLength, Long.MAX_VALUE);
      // So that gaps with nothing live between them come to be joined.
      steps += view.limits().gapSteps() / 2;
    }
    return true;
  }

  private void lookAheadFrom(byte[] key) {
    byte[] limit = limit(row);
    Gap gap = gaps.from(key);
    while (gap != null && gap.now > view.now()) {
      gap = gaps.from(gap.end);
    }
    gapStart = null;
    if (gap != null && Gaps.isBefore(gap.start, limit)) {
      gapStart = decode(gap.start, limit.length);
      gapEnd = Arrays.equals(gap.end, limit) ? null : decode(gap.end, limit.length);
    }
  }

  private static CellView decode(byte[] key, int prefixLength) {
    int suffix = key.length - Long.BYTES;
    byte[] qualifier = KeySpace.getName(key, prefixLength, suffix);
    CellView place = new CellView();
    place.setQualifier(qualifier, 0, qualifier.length);
    place.timestamp = Long.MAX_VALUE - new ByteSource(key, suffix, key.length).getLong();
    return place;
  }

  private static boolean isBefore(StoredCell cell, CellView place) {
    return cell.isBefore(place.qualifierArray, 0, place.qualifierLength, place.timestamp);
  }

  private static ByteSink prefix(byte[] row) {
    return KeySpace.putName(new ByteSink(row.length + 48).putByte(PREFIX), row, 0, row.length);
  }
}
