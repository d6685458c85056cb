package io.basaltdb.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.Env;
import org.rocksdb.HyperClockCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Priority;
import org.rocksdb.RocksDB;

/** What all stores of one server share. Stores that are still open may outlive its closing. */
public final class StoreResources implements AutoCloseable {
  private static final int BLOOM_BITS_PER_KEY = 10;
  private static final long BLOCKS_OF_ANY_SIZE = 0;

  // What an idle store allocates beside the cache, as measured with RocksDB 11.8: write buffers for
  // its MANIFEST and logs; statistics and a first memtable block for each column family; readers.
  private static final long STORE_BYTES = 256 << 10;
  private static final long COLUMN_FAMILY_BYTES = 160 << 10;
  private static final long FILE_BYTES = 8 << 10;

  private final StoreLimits limits;
  private final LongSupplier wallClockMillis;
  private final Cache blockCache;
  private final CacheReservation reservation;
  private final long mostReservedBytes;
  private final BloomFilter bloomFilter;

  public StoreResources(StoreLimits limits, long blockCacheBytes) {
    this(limits, blockCacheBytes, System::currentTimeMillis);
  }

  public StoreResources(StoreLimits limits, long blockCacheBytes, LongSupplier wallClockMillis) {
    RocksDB.loadLibrary();
    this.limits = limits;
    this.wallClockMillis = wallClockMillis;
    int cores = Runtime.getRuntime().availableProcessors();
    // Few shards, so that one large block cannot empty its shard.
    int shardBits = Math.min(6, Integer.SIZE - Integer.numberOfLeadingZeros(cores));
    blockCache = new HyperClockCache(blockCacheBytes, BLOCKS_OF_ANY_SIZE, shardBits, false);
    reservation = new CacheReservation(blockCache);
    mostReservedBytes = blockCacheBytes / 8 * 7;
    bloomFilter = new BloomFilter(BLOOM_BITS_PER_KEY);
    Env.getDefault().incBackgroundThreadsIfNeeded(Math.max(2, cores / 4), Priority.HIGH);
    Env.getDefault().incBackgroundThreadsIfNeeded(Math.max(2, cores / 2), Priority.LOW);
  }

  /** Unpacks RocksDB here and not into the system's temporary directory, where a kill leaks it. */
  public static void loadNativeLibrary(Path directory) throws IOException {
    Files.createDirectories(directory);
    NativeLibraryLoader.getInstance().loadLibrary(directory.toString());
  }

  /** The memory that a store needs just for being open. Its bookkeeping is a column family too. */
  public static long overheadBytes(int families, int files) {
    return STORE_BYTES + (families + 1) * COLUMN_FAMILY_BYTES + files * FILE_BYTES;
  }

  /** Has the block cache make room for the stores' overhead. Returns false if it is too small. */
  public boolean makeRoomFor(long overheadBytes) throws IOException {
    reservation.set(Math.min(overheadBytes, mostReservedBytes));
    return overheadBytes <= mostReservedBytes;
  }

  StoreLimits limits() {
    return limits;
  }

  long wallClockMillis() {
    return wallClockMillis.getAsLong();
  }

  Cache blockCache() {
    return blockCache;
  }

  BloomFilter bloomFilter() {
    return bloomFilter;
  }

  @Override
  public void close() {
    reservation.close();
    bloomFilter.close();
    blockCache.close();
  }
}
