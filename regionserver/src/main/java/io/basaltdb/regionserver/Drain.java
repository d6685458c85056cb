package io.basaltdb.regionserver;

import io.basaltdb.server.Settings;
import java.time.Duration;

/**
 * A graceful stop's first half: asks the master to move the regions away, and waits while it does.
 */
final class Drain {
  private static final Duration MASTER_SILENCE = Duration.ofSeconds(5);
  private static final long POLL_MILLIS = 20;

  private final Duration stallLimit;
  private volatile boolean requested;
  private volatile int otherServers;
  private volatile long reportedNanos = System.nanoTime();

  Drain(Settings settings) {
    this.stallLimit = settings.getMillis("basalt.drain.timeout", Duration.ofMinutes(1));
  }

  /** Notes a call from the master, and returns whether this server wants to be drained. */
  boolean report(int others) {
    otherServers = others;
    reportedNanos = System.nanoTime();
    return requested;
  }

  /** Returns when the regions have gone, or there is nobody to take or to move them. */
  void await(OnlineRegions online) throws InterruptedException {
    requested = true;
    int fewest = Integer.MAX_VALUE;
    long progressNanos = System.nanoTime();
    for (int left; (left = online.all().size()) > 0; Thread.sleep(POLL_MILLIS)) {
      long now = System.nanoTime();
      if (left < fewest) {
        fewest = left;
        progressNanos = now;
      }
      if (otherServers == 0
          || now - reportedNanos > MASTER_SILENCE.toNanos()
          || now - progressNanos > stallLimit.toNanos()) {
        return;
      }
    }
  }
}
