package io.basaltdb.bench;

import io.basaltdb.bench.measure.CpuClock;
import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.Server;
import io.basaltdb.testkit.StockHBase;
import java.nio.file.Path;
import java.util.List;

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
                  CpuClock.JVM_OPTION))
          // By default compactions are throttled, and would drag on into the next line.
          .set(
              "hbase.regionserver.throughput.controller",
              "org.apache.hadoop.hbase.regionserver.throttle.NoLimitThroughputController")
          // Keeps the data in the block cache across flushes and compactions.
          .set("hbase.rs.cachecompactedblocksonwrite", true)
          .set("hbase.rs.cacheblocksonwrite", true)
          // The tables are presplit: a split in mid-run would only slow HBase down.
          .set(
              "hbase.regionserver.region.split.policy",
              "org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy");
    }
  },
  BASALT {
    @Override
    Server server(Path directory, int memoryMib) {
      int heapMib = memoryMib / 8;
      return Basalt.standalone(directory)
          .jvmOptions(List.of("-Xmx" + heapMib + "m", CpuClock.JVM_OPTION))
          .set("basalt.memory", (long) (memoryMib - heapMib) << 20);
    }
  };

  abstract Server server(Path directory, int memoryMib);
}
