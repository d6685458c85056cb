package io.basaltdb.server.rpc;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** How many calls took how long, in buckets that double from 16 µs to 34 s. Immutable. */
public final class Latencies {
  /** The last bucket has no upper bound. */
  public static final int BUCKETS = 23;

  public static final Latencies NONE = new Latencies(new long[BUCKETS]);

  private static final long FIRST_BOUND_NANOS = 16_000;

  private final long[] counts;

  private Latencies(long[] counts) {
    this.counts = counts;
  }

  public static Latencies of(List<Long> counts) {
    return new Latencies(
        Arrays.copyOf(counts.stream().mapToLong(Long::longValue).toArray(), BUCKETS));
  }

  static int bucketOf(long nanos) {
    int doublings =
        Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, nanos - 1) / FIRST_BOUND_NANOS);
    return Math.min(doublings, BUCKETS - 1);
  }

  public static double upperBoundSeconds(int bucket) {
    return bucket == BUCKETS - 1 ? Double.POSITIVE_INFINITY : (FIRST_BOUND_NANOS << bucket) / 1e9;
  }

  public List<Long> counts() {
    return Arrays.stream(counts).boxed().toList();
  }

  public long calls() {
    return Arrays.stream(counts).sum();
  }

  public Latencies plus(Latencies other) {
    return new Latencies(
        IntStream.range(0, BUCKETS).mapToLong(i -> counts[i] + other.counts[i]).toArray());
  }

  public Latencies since(Latencies earlier) {
    return new Latencies(
        IntStream.range(0, BUCKETS)
            .mapToLong(i -> Math.max(0, counts[i] - earlier.counts[i]))
            .toArray());
  }

  /** Interpolated within its bucket, so right to a factor of two. NaN if there was no call. */
  public double quantileSeconds(double quantile) {
    double rank = quantile * calls();
    for (int i = 0; i < BUCKETS; i++) {
      if (counts[i] > 0 && rank <= counts[i]) {
        return FIRST_BOUND_NANOS / 1e9 * Math.pow(2, i - 1 + rank / counts[i]);
      }
      rank -= counts[i];
    }
    return Double.NaN;
  }
}
