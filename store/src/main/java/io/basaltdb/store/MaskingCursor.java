package io.basaltdb.store;

import io.basaltdb.proto.CellType;
import io.basaltdb.proto.CellView;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Under KEEP_DELETED_CELLS, hides the Puts that a marker within the read's time range covers. A
 * read of an earlier range sees past the marker.
 */
final class MaskingCursor implements StoredCursor {
  private final StoredCursor source;
  private final List<StoredCell> familyMarkers;
  private final ReadScope.Family range;
  private final CellView column = new CellView();
  private int familyMarkersSeen;
  private long maskedTimestamp = -1;

  MaskingCursor(Survivors survivors, ReadScope.Family range) {
    source = survivors.cells();
    familyMarkers = survivors.familyMarkers();
    this.range = range;
  }

  @Override
  public @Nullable StoredCell next() throws IOException {
    for (StoredCell cell = source.next(); cell != null; cell = source.next()) {
      if (cell.compareQualifier(column) != 0) {
        column.setQualifier(cell.qualifierArray, cell.qualifierOffset, cell.qualifierLength);
        familyMarkersSeen = 0;
        maskedTimestamp = -1;
      }
      boolean masksRest = cell.type != CellType.PUT && obey(cell, cell.timestamp);
      while (familyMarkersSeen < familyMarkers.size()
          && familyMarkers.get(familyMarkersSeen).timestamp >= cell.timestamp) {
        masksRest |= obey(familyMarkers.get(familyMarkersSeen++), cell.timestamp);
      }
      if (masksRest) {
        source.skipColumn(column);
      } else if (cell.type == CellType.PUT && cell.timestamp != maskedTimestamp) {
        return cell;
      }
    }
    return null;
  }

  @Override
  public void seek(byte[] array, int offset, int length, long maxTimestamp) throws IOException {
    source.seek(array, offset, length, maxTimestamp);
  }

  /** Notes a masked version, and returns whether the marker masks the rest of the column. */
  private boolean obey(StoredCell marker, long timestamp) {
    if (marker.timestamp < range.minTimestamp()
        || marker.timestamp >= range.maxTimestampExclusive()) {
      return false;
    }
    if (marker.timestamp == timestamp) {
      maskedTimestamp = timestamp;
    }
    return RetentionCursor.coversRange(marker);
  }
}
