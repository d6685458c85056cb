package io.basaltdb.store;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The cells that a row keeps under one key each, and the format of those keys. */
final class SpilledCursor extends SteppingCursor implements AutoCloseable {
  /** Timestamp, type and birth, each inverted so that the highest sorts first. */
  private static final int SUFFIX_BYTES = 2 * Long.BYTES + 1;

  /** A seek in RocksDB costs about as much as this many steps. */
  private static final int STEPS_PER_SEEK = 4;

  private final ReadView view;
  private final KeyCursor keys;
  private final byte[] row;
  private final byte[] prefix;
  private final StoredCell cell = new StoredCell();

  /** Where the next step begins, if not at the following key. */
  private byte @Nullable [] target;

  SpilledCursor(ReadView view, Family family, byte[] row) {
    this.view = view;
    this.row = row;
    prefix = KeySpace.SPILLED.rowPrefix(row).toArray();
    byte[] limit = prefix.clone();
    limit[limit.length - 1]++;
    keys = view.keys(family.handle(), prefix, limit);
    target = prefix;
  }

  static byte[] key(byte[] row, StoredCell cell) {
    return versionPrefix(
            row, cell.qualifierArray, cell.qualifierOffset, cell.qualifierLength, cell.timestamp)
        .putByte(~cell.type.code())
        .putLong(~cell.birth)
        .toArray();
  }

  static byte[] value(StoredCell cell) {
    ByteSink out = new ByteSink(cell.isLarge() ? 32 : cell.valueLength + 16);
    RowFormat.writeBody(out.putByte(RowFormat.cellFlags(cell)), cell);
    return out.toArray();
  }

  @Override
  @Nullable StoredCell step() throws IOException {
    view.charge(ReadView.STEP_COST_BYTES);
    boolean found = target == null ? keys.next() : keys.seek(target);
    target = null;
    if (!found) {
      return null;
    }
    int suffix = keys.keyLength() - SUFFIX_BYTES;
    byte[] qualifier = KeySpace.getName(keys.key(), prefix.length, suffix);
    cell.setQualifier(qualifier, 0, qualifier.length);
    ByteSource key = new ByteSource(keys.key(), suffix, keys.keyLength());
    cell.timestamp = Long.MAX_VALUE - key.getLong();
    key.skip(1);
    cell.birth = ~key.getLong();
    int valueLength = keys.loadValue();
    ByteSource value = new ByteSource(keys.value(), 0, valueLength);
    RowFormat.readBody(value, value.getByte(), cell);
    return cell;
  }

  @Override
  public void seek(byte[] array, int offset, int length, long maxTimestamp) throws IOException {
    if (target == null && stepTo(array, offset, length, maxTimestamp, STEPS_PER_SEEK)) {
      return;
    }
    byte[] key = versionPrefix(row, array, offset, length, maxTimestamp).toArray();
    if (target == null || Arrays.compareUnsigned(key, target) > 0) {
      target = key;
    }
  }

  @Override
  public void close() {
    keys.close();
  }

  private static ByteSink versionPrefix(
      byte[] row, byte[] array, int offset, int length, long timestamp) {
    return KeySpace.putName(KeySpace.SPILLED.rowPrefix(row), array, offset, length)
        .putLong(Long.MAX_VALUE - Math.max(timestamp, -1));
  }
}
