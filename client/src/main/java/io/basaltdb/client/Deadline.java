package io.basaltdb.client;

import java.util.concurrent.TimeUnit;

/** The time that one call has, with all of its lookups and attempts. */
record Deadline(long startNanos, long totalMillis) {
  static Deadline after(long millis) {
    return new Deadline(System.nanoTime(), millis);
  }

  long elapsedMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }

  long remainingMillis() {
    return totalMillis - elapsedMillis();
  }
}
