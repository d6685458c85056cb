package io.basaltdb.store;

import static java.util.Objects.requireNonNull;

import io.basaltdb.proto.CellType;
import io.basaltdb.proto.CellView;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The top of the cursor stack: what one read sees of one family of one row. */
final class LiveCells implements CellCursor, AutoCloseable {
  /** One plain copy costs far less than reading as many bytes of cells. */
  private static final int BYTES_COPIED_PER_CHARGE = 4;

  /** A loaded value, RocksDB's copy while it loads, and what a filter makes of it. */
  private static final int COPIES_OF_A_VALUE = 3;

  private final ReadView view;
  private final Family family;
  private final byte[] row;
  private final boolean raw;
  private final @Nullable SpilledCursor spilled;
  private final StoredCursor source;
  private final boolean allowsTimeSeeks;
  private @Nullable StoredCell last;

  /** The cell whose large value is in memory. */
  private @Nullable StoredCell loaded;

  // A seek to a time that the layers below could not make: they have to count what it passes.
  private byte @Nullable [] soughtQualifier;
  private long soughtTimestamp;

  /** A null head stands for a row with nothing in this family. */
  LiveCells(
      ReadView view,
      Family family,
      byte[] row,
      @Nullable Head head,
      ReadScope.Family range,
      boolean raw) {
    this.view = view;
    this.family = family;
    this.row = row;
    this.raw = raw;
    spilled = head == null ? null : SpilledCursor.ifAny(view, family, row, head);
    List<Era> eras = view.eras(family);
    allowsTimeSeeks = head != null && Survivors.allowTimeSeeks(head, eras);
    if (head == null) {
      source = StoredCursor.of(List.of());
      return;
    }
    Survivors survivors = Survivors.of(head, spilled, eras, view.now(), raw);
    if (raw) {
      source = new MergingCursor(survivors.cells(), StoredCursor.of(survivors.familyMarkers()));
    } else if (Era.current(eras).rules().keepsDeleted()) {
      source = new MaskingCursor(survivors, range);
    } else {
      source = survivors.cells();
    }
  }

  @Override
  public @Nullable CellView next() throws IOException {
    unloadValue();
    StoredCell cell = source.next();
    while (cell != null && isHidden(cell)) {
      cell = source.next();
    }
    if (cell != null) {
      cell.row = row;
      cell.family = family.name();
    }
    last = cell;
    return cell;
  }

  @Override
  public void loadValue() throws IOException {
    StoredCell cell = last;
    if (cell == null || isLoaded(cell)) {
      return;
    }
    view.charge(cell.valueLength);
    view.memory().take((long) COPIES_OF_A_VALUE * cell.valueLength);
    loaded = cell;
    cell.valueArray = view.largeValue(family, row, cell);
  }

  /** Drops a large value. {@link #loadValue} brings it back. */
  void unloadValue() {
    StoredCell cell = loaded;
    if (cell != null) {
      loaded = null;
      cell.valueArray = CellView.NO_BYTES;
      view.memory().giveBack((long) COPIES_OF_A_VALUE * cell.valueLength);
    }
  }

  @Override
  public void copyValue(CellView shown, Supplier<ByteBuffer> target) throws IOException {
    StoredCell cell = requireNonNull(last);
    if (isLoaded(cell)) {
      CellCursor.super.copyValue(shown, target);
      return;
    }
    view.charge(cell.valueLength / BYTES_COPIED_PER_CHARGE);
    if (view.get(family.handle(), KeySpace.largeValueKey(row, cell), target.get())
        != cell.valueLength) {
      throw ReadView.missingValue(row);
    }
  }

  @Override
  public void skipColumn() throws IOException {
    unloadValue();
    if (last != null) {
      source.skipColumn(last);
      last = null;
    }
  }

  @Override
  public void seek(byte[] qualifier, long maxTimestamp) throws IOException {
    unloadValue();
    boolean direct = allowsTimeSeeks || maxTimestamp < 0;
    source.seek(qualifier, 0, qualifier.length, direct ? maxTimestamp : Long.MAX_VALUE);
    last = null;
    if (!direct && maxTimestamp != Long.MAX_VALUE) {
      int order = soughtQualifier == null ? 1 : Arrays.compareUnsigned(qualifier, soughtQualifier);
      if (order > 0 || (order == 0 && maxTimestamp < soughtTimestamp)) {
        soughtQualifier = qualifier;
        soughtTimestamp = maxTimestamp;
      }
    }
  }

  @Override
  public void close() {
    unloadValue();
    if (spilled != null) {
      spilled.close();
    }
  }

  private static boolean isLoaded(StoredCell cell) {
    return !cell.isLarge() || cell.valueArray.length > 0;
  }

  private boolean isHidden(StoredCell cell) {
    if (soughtQualifier != null) {
      if (cell.isBefore(soughtQualifier, 0, soughtQualifier.length, soughtTimestamp)) {
        return true;
      }
      soughtQualifier = null;
    }
    return cell.type != CellType.PUT && !raw;
  }
}
