package io.basaltdb.regionserver.durable;

import com.sun.management.OperatingSystemMXBean;
import io.basaltdb.server.Settings;
import io.basaltdb.store.StoreClock;
import io.basaltdb.store.StoreLimits;
import io.basaltdb.wal.LogOptions;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * The budgets and pacing of a {@link RegionHost}.
 *
 * @param checkpointInterval how often, at most, a region publishes what compactions have changed
 * @param threads the size of the pools that open regions and serve writes that have to read
 * @param keepsDiskReserve whether writes are refused on a nearly full disk. The catalog's are not,
 *     so that a table can still be dropped
 */
public record HostOptions(
    LogOptions log,
    FlushPolicy flush,
    StoreLimits limits,
    long blockCacheBytes,
    Duration checkpointInterval,
    int maxCellBytes,
    int threads,
    boolean keepsDiskReserve,
    StoreClock clock) {
  private static final long MIB = 1 << 20;

  public static HostOptions forRegionServer(Settings settings) {
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    long memory = bytes(settings, "basalt.memory", Math.max(machine / 4, 64 * MIB), 16 * MIB);
    String segmentKey = "basalt.log.segment.size";
    long segmentBytes = bytes(settings, segmentKey, LogOptions.DEFAULT.segmentBytes(), 4096);
    if (segmentBytes > 512 * MIB) {
      throw settings.invalid(segmentKey, "at most 512m");
    }
    int maxCellBytes = settings.getInt("hbase.server.keyvalue.maxsize", 10 << 20);
    return new HostOptions(
        new LogOptions(settings.getBoolean("hbase.wal.hsync", true), segmentBytes),
        new FlushPolicy(
            bytes(settings, "hbase.hregion.memstore.flush.size", 128 * MIB, 4096),
            bytes(settings, "basalt.memstore.size", memory / 4, MIB),
            bytes(settings, "basalt.log.replay.size", 256 * MIB, 4096),
            settings.getInt("hbase.regionserver.maxlogs", 16, 1, 100_000),
            flushAge(settings)),
        limits(settings),
        bytes(settings, "basalt.block.cache.size", memory / 4 * 3, MIB),
        settings.getMillis("basalt.checkpoint.interval", Duration.ofSeconds(10)),
        maxCellBytes > 0 ? maxCellBytes : Integer.MAX_VALUE,
        Math.max(4, 2 * Runtime.getRuntime().availableProcessors()),
        true,
        StoreClock.SYSTEM);
  }

  /** Small, always forced, and quick to replay, whatever the settings for tables are. */
  public static HostOptions forCatalog(Settings settings) {
    return new HostOptions(
        new LogOptions(true, 4 * MIB),
        new FlushPolicy(16 * MIB, 128 * MIB, 16 * MIB, 4, flushAge(settings)),
        StoreLimits.DEFAULT,
        16 * MIB,
        Duration.ofSeconds(10),
        Integer.MAX_VALUE,
        2,
        false,
        StoreClock.SYSTEM);
  }

  public HostOptions with(StoreClock other) {
    return new HostOptions(
        log,
        flush,
        limits,
        blockCacheBytes,
        checkpointInterval,
        maxCellBytes,
        threads,
        keepsDiskReserve,
        other);
  }

  private static StoreLimits limits(Settings settings) {
    StoreLimits fallback = StoreLimits.DEFAULT;
    Duration grace = Duration.ofMillis(fallback.markerGraceMillis());
    return new StoreLimits(
        fallback.spillBytes(),
        fallback.largeValueBytes(),
        settings.getMillis("basalt.delete.marker.grace", grace).toMillis());
  }

  /** As in HBase, 0 means never. */
  private static Duration flushAge(Settings settings) {
    Duration age =
        settings.getMillis("hbase.regionserver.optionalcacheflushinterval", Duration.ofHours(1));
    return age.isZero() ? Duration.ofNanos(Long.MAX_VALUE) : age;
  }

  private static long bytes(Settings settings, String key, long fallback, long least) {
    long value = settings.getBytes(key, fallback);
    if (value < least) {
      throw settings.invalid(key, "at least " + least + " bytes");
    }
    return value;
  }
}
