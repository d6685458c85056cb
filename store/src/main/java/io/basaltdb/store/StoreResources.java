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

  private final StoreLimits limits;
  private final LongSupplier wallClockMillis;
  private final Cache blockCache;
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
    bloomFilter = new BloomFilter(BLOOM_BITS_PER_KEY);
    Env.getDefault().incBackgroundThreadsIfNeeded(Math.max(2, cores / 4), Priority.HIGH);
    Env.getDefault().incBackgroundThreadsIfNeeded(Math.max(2, cores / 2), Priority.LOW);
  }

  /** Unpacks RocksDB here and not into the system's temporary directory, where a kill leaks it. */
  public static void loadNativeLibrary(Path directory) throws IOException {
    Files.createDirectories(directory);
    NativeLibraryLoader.getInstance().loadLibrary(directory.toString());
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
    bloomFilter.close();
    blockCache.close();
  }
}
