package io.basaltdb.master.plan;

import io.basaltdb.server.wire.ClusterWire.RegionReport;

/**
 * A region's last report.
 *
 * @param callsPerSecond reads and writes, smoothed over recent reports
 * @param watchedMillis for how long this epoch has been reported
 */
public record RegionUsage(RegionReport report, double callsPerSecond, long watchedMillis) {
  public static final RegionUsage UNKNOWN =
      new RegionUsage(RegionReport.getDefaultInstance(), 0, 0);

  /** How long a change in load takes to show by about two thirds. */
  private static final double SMOOTHING_MILLIS = 20_000;

  public long calls() {
    return report.getReads() + report.getWrites();
  }

  public long sizeBytes() {
    return report.getFileBytes() + report.getMemstoreBytes();
  }

  /** The usage after a later report of the same epoch. */
  public RegionUsage updated(RegionReport later, long elapsedMillis) {
    long millis = Math.max(1, elapsedMillis);
    double rate = Math.max(0, later.getReads() + later.getWrites() - calls()) * 1000.0 / millis;
    // A plain mean at first, so that a busy region does not look idle after a move.
    double kept =
        Math.min(
            Math.exp(-millis / SMOOTHING_MILLIS),
            (double) watchedMillis / (watchedMillis + millis));
    return new RegionUsage(
        later, kept * callsPerSecond + (1 - kept) * rate, watchedMillis + millis);
  }
}
