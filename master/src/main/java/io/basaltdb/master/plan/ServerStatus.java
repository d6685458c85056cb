package io.basaltdb.master.plan;

import io.basaltdb.proto.Footprint;
import io.basaltdb.server.wire.ClusterWire.RegionReport;
import io.basaltdb.server.wire.ClusterWire.ReportResponse;
import java.util.HashMap;
import java.util.Map;

/**
 * What is known of a region server that is registered in ZooKeeper.
 *
 * @param answering whether the last request for a report was answered
 * @param reportMillis when the last report was asked for; 0 if there is none
 * @param regions by epoch
 */
public record ServerStatus(
    boolean answering, long reportMillis, ReportResponse report, Map<Long, RegionUsage> regions) {
  public static final ServerStatus UNHEARD =
      new ServerStatus(false, 0, ReportResponse.getDefaultInstance(), Map.of());

  public boolean draining() {
    return report.getDraining();
  }

  /** Whether it has ever reported to this master. */
  boolean heard() {
    return answering || reportMillis > 0;
  }

  /** What its regions may take. Where that is unknown, it is left to the server to refuse. */
  Footprint capacity() {
    return report.hasRegionHandles()
        ? new Footprint(report.getRegionHandles(), report.getRegionMemoryBytes())
        : Footprint.UNLIMITED;
  }

  public boolean acceptsRegions() {
    return answering && !draining();
  }

  public ServerStatus silent() {
    return new ServerStatus(false, reportMillis, report, regions);
  }

  public ServerStatus updated(ReportResponse later, long askedMillis) {
    Map<Long, RegionUsage> usage = new HashMap<>();
    for (RegionReport region : later.getRegionsList()) {
      RegionUsage earlier = regions.get(region.getEpoch());
      usage.put(
          region.getEpoch(),
          earlier == null
              ? new RegionUsage(region, 0, 0)
              : earlier.updated(region, askedMillis - reportMillis));
    }
    return new ServerStatus(true, askedMillis, later, usage);
  }
}
