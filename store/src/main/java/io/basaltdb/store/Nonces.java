package io.basaltdb.store;

import io.basaltdb.proto.CellType;
import io.basaltdb.proto.CellView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * The nonces that a region has seen, each with its first answer. They live in the store, so they
 * follow it through moves, splits and crashes. Keys begin with a generation of half an hour: the
 * last two are consulted, and older ones are deleted as one range.
 */
final class Nonces {
  static final byte[] FIRST_KEY = {'n'};
  static final byte[] LIMIT_KEY = {'n' + 1};

  private static final long GENERATION_MILLIS = TimeUnit.MINUTES.toMillis(30);

  private final Database database;

  /** No stored nonce is of an earlier generation. */
  private volatile long oldestGeneration = Long.MAX_VALUE;

  Nonces(Database database) {
    this.database = database;
  }

  /** Finds the oldest generation. Only the writer calls it, so that none is added meanwhile. */
  void survey(StoreWriter writer, byte[] firstKey) throws IOException {
    try (ReadView view = new ReadView(database, writer, ReadMode.BLOCKING, false)) {
      KeyCursor keys = view.keys(database.bookkeeping(), firstKey, LIMIT_KEY);
      oldestGeneration =
          keys.seek(firstKey)
              ? new ByteSource(keys.key(), 1, keys.keyLength()).getLong()
              : Long.MAX_VALUE;
    }
  }

  void add(WriteBatch batch, long moment, Nonce nonce, byte[] results) throws RocksDBException {
    long generation = generation(moment);
    if (generation < oldestGeneration) {
      oldestGeneration = generation;
    }
    batch.put(database.bookkeeping(), key(generation, nonce), results);
  }

  @Nullable List<CellView> find(ReadView view, Nonce nonce, byte[] row) throws IOException {
    long newest = generation(view.now());
    long oldest = Math.max(newest - 1, oldestGeneration);
    for (long generation = newest; generation >= oldest; generation--) {
      byte[] results = view.get(database.bookkeeping(), key(generation, nonce));
      if (results != null) {
        return decode(results, row);
      }
    }
    return null;
  }

  boolean haveExpired(long moment) {
    return oldestGeneration < generation(moment) - 1;
  }

  /** Deletes what is too old to be asked for, and gives its space back. */
  void expire(StoreWriter writer) throws IOException {
    long firstKept = generation(writer.timeline().moment()) - 1;
    byte[] limit = prefix(firstKept).toArray();
    writer.write(
        batch -> {
          batch.deleteRange(database.bookkeeping(), FIRST_KEY, limit);
          survey(writer, limit);
        });
    writer.flush();
    database.compact(database.bookkeeping());
  }

  static byte[] encode(List<CellView> results) {
    ByteSink out = new ByteSink(48 * results.size());
    for (CellView cell : results) {
      out.putSized(cell.family);
      out.putSized(cell.qualifierArray, cell.qualifierOffset, cell.qualifierLength);
      out.putLong(cell.timestamp).putSized(cell.valueArray, cell.valueOffset, cell.valueLength);
    }
    return out.toArray();
  }

  static List<CellView> decode(byte[] results, byte[] row) {
    List<CellView> cells = new ArrayList<>();
    ByteSource in = new ByteSource(results);
    while (in.hasMore()) {
      cells.add(
          CellView.of(
              row, in.getSized(), in.getSized(), in.getLong(), CellType.PUT, in.getSized()));
    }
    return cells;
  }

  private static long generation(long moment) {
    return Moments.millis(moment) / GENERATION_MILLIS;
  }

  private static ByteSink prefix(long generation) {
    return new ByteSink(1 + 3 * Long.BYTES).put(FIRST_KEY).putLong(generation);
  }

  private static byte[] key(long generation, Nonce nonce) {
    return prefix(generation).putLong(nonce.group()).putLong(nonce.value()).array();
  }
}
