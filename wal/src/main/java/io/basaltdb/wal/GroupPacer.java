package io.basaltdb.wal;

import java.util.concurrent.TimeUnit;

/**
 * Decides how long the next group waits for company.
 *
 * <p>Most of a small write's cost is its share of the force. Writers that have just been answered
 * tend to come straight back, and a force that starts a moment before they do splits them into ever
 * smaller groups. So while many are writing, the next group waits for most of them, but never for
 * longer than a force takes, counted from the end of the last one. A lone writer never waits, nor
 * does one that finds the log idle.
 *
 * <p>Threads: the commit thread.
 */
final class GroupPacer {
  private static final int FEWEST_WRITERS = 4;
  private static final long LONGEST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** The weight of the past in the mean time of a force, against 1 for the latest. */
  private static final int MEMORY = 7;

  private long meanForceNanos;
  private int wantedRecords;
  private long deadlineNanos;

  /** Notes a group that has been written, and the records that arrived meanwhile. */
  void written(int records, int arrivedRecords, long startNanos, long endNanos) {
    long forceNanos = Math.min(endNanos - startNanos, LONGEST_WAIT_NANOS);
    meanForceNanos = (MEMORY * meanForceNanos + forceNanos) / (MEMORY + 1);
    int writers = records + arrivedRecords;
    wantedRecords = writers < FEWEST_WRITERS ? 0 : writers * 3 / 4;
    deadlineNanos = endNanos + meanForceNanos;
  }

  /** How many records are enough to start the next group at once. */
  int wantedRecords() {
    return wantedRecords;
  }

  /** The {@link System#nanoTime} after which the next group starts with whatever it has. */
  long deadlineNanos() {
    return deadlineNanos;
  }
}
