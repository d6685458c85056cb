package io.basaltdb.bench.stock;

/** Finds the longest time in which no batch was acknowledged, from the first on. Threads: any. */
final class Progress {
  private boolean begun;
  private long lastNanos;
  private long longestGapNanos;

  synchronized void advance() {
    long now = System.nanoTime();
    if (begun) {
      longestGapNanos = Math.max(longestGapNanos, now - lastNanos);
    }
    begun = true;
    lastNanos = now;
  }

  synchronized long longestGapNanos() {
    return longestGapNanos;
  }
}
