package io.basaltdb.server;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * A right that runs out. It is over as soon as either clock says so: the monotonic one stands still
 * while the machine is suspended, and the wall clock can be set back.
 *
 * <p>Threads: any. All but the first question in a millisecond read one clock only.
 */
public final class Countdown {
  private final LongSupplier wallMillis;
  private final LongSupplier nanos;
  private final long startMillis;
  private final long startNanos;
  private volatile long runningInMillis = Long.MIN_VALUE;

  Countdown(LongSupplier wallMillis, LongSupplier nanos) {
    this.wallMillis = wallMillis;
    this.nanos = nanos;
    startMillis = wallMillis.getAsLong();
    startNanos = nanos.getAsLong();
  }

  public static Countdown startingNow() {
    return new Countdown(System::currentTimeMillis, System::nanoTime);
  }

  /** Whether less than this has passed. Every caller must give the same. */
  public boolean isWithin(long millis) {
    long wall = wallMillis.getAsLong();
    if (wall == runningInMillis) {
      return true;
    }
    // The answer stands for the rest of this millisecond, hence the one less.
    long passed =
        Math.max(wall - startMillis, TimeUnit.NANOSECONDS.toMillis(nanos.getAsLong() - startNanos));
    if (passed >= millis - 1) {
      return false;
    }
    runningInMillis = wall;
    return true;
  }
}
