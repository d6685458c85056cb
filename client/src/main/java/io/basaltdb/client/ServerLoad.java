package io.basaltdb.client;

import io.basaltdb.proto.wire.MasterWire;
import java.util.Map;
import java.util.TreeMap;

/** What a region server last reported. */
public final class ServerLoad {
  private final MasterWire.ServerLoad wire;

  ServerLoad(MasterWire.ServerLoad wire) {
    this.wire = wire;
  }

  /** Requests a second. */
  public long getNumberOfRequests() {
    return wire.getNumberOfRequests();
  }

  public long getTotalNumberOfRequests() {
    return wire.getTotalNumberOfRequests();
  }

  public int getNumberOfRegions() {
    return wire.getRegionLoadsCount();
  }

  public int getUsedHeapMB() {
    return wire.getUsedHeapMB();
  }

  public int getMaxHeapMB() {
    return wire.getMaxHeapMB();
  }

  /** By the region's full name. */
  public Map<byte[], RegionLoad> getRegionsLoad() {
    Map<byte[], RegionLoad> loads = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    wire.getRegionLoadsList().stream()
        .map(RegionLoad::new)
        .forEach(load -> loads.put(load.getName(), load));
    return loads;
  }
}
