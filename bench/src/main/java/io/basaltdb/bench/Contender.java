package io.basaltdb.bench;

import io.basaltdb.bench.measure.CpuClock;
import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.Server;
import io.basaltdb.testkit.StockHBase;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A server under test, set up to use the same memory as the other. */
enum Contender {
  HBASE {
    @Override
    Server server(Path directory, int memoryMib) {
      // 40% of the heap is block cache and 40% memstores, by default.
      return StockHBase.standalone(directory)
          .jvmOptions(
              List.of(
                  "-Xms" + memoryMib + "m",
                  "-Xmx" + memoryMib + "m",
                  "-XX:+UseParallelGC",
                  "-XX:+UseTransparentHugePages",
                  CpuClock.JVM_OPTION))
          // By default compactions are throttled, and would drag on into the next line.
          .set(
              "hbase.regionserver.throughput.controller",
              "org.apache.hadoop.hbase.regionserver.throttle.NoLimitThroughputController")
          // Keeps the data in the block cache across flushes and compactions.
          .set("hbase.rs.cacheblocksonwrite", true)
          .set("hbase.rs.cachecompactedblocksonwrite", true)
          // Replaced files and logs would be kept for ten minutes: tens of GB under sustained
          // writes.
          .set("hbase.hfile.compaction.discharger.interval", CLEANING_MILLIS)
          .set("hbase.master.cleaner.interval", CLEANING_MILLIS)
          .set("hbase.master.hfilecleaner.ttl", CLEANING_MILLIS)
          .set("hbase.master.logcleaner.ttl", CLEANING_MILLIS)
          // The tables are presplit: a split in mid-run would only slow HBase down.
          .set(
              "hbase.regionserver.region.split.policy",
              "org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy");
    }

    @Override
    void limitBlockCache(Server server, long bytes, int memoryMib) {
      server.set("hfile.block.cache.size", (double) bytes / ((long) memoryMib << 20));
    }

    @Override
    void flushLogWithoutForcing(Server server) {
      server.set("hbase.wal.provider", "asyncfs");
    }
  },
  BASALT {
    @Override
    Server server(Path directory, int memoryMib) {
      int heapMib = memoryMib / 8;
      return Basalt.standalone(directory)
          .jvmOptions(List.of("-Xmx" + heapMib + "m", CpuClock.JVM_OPTION))
          // As by default, the console is up and collects its samples.
          .set("hbase.master.info.port", 0)
          .set("hbase.regionserver.info.port", 0)
          .set("basalt.memory", (long) (memoryMib - heapMib) << 20);
    }

    @Override
    void limitBlockCache(Server server, long bytes, int memoryMib) {
      server.set("basalt.block.cache.size", bytes);
    }

    @Override
    void flushLogWithoutForcing(Server server) {
      server.set("hbase.wal.hsync", false);
    }
  };

  private static final int CLEANING_MILLIS = 15_000;

  abstract Server server(Path directory, int memoryMib);

  abstract void limitBlockCache(Server server, long bytes, int memoryMib);

  /** Gives the log on HDFS the durability that HBase has by default: {@code hflush}. */
  abstract void flushLogWithoutForcing(Server server);

  Path outcomesFile(Path run) {
    return run.resolve(label() + ".outcomes");
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
