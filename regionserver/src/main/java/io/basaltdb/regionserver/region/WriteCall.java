package io.basaltdb.regionserver.region;

import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The writes that one caller is waiting for. Threads: any. */
final class WriteCall {
  /** Stands for more than one call, and so differs from each. */
  static final WriteCall SEVERAL = new WriteCall(0, () -> {});

  private static final Logger LOG = LoggerFactory.getLogger(WriteCall.class);

  private final AtomicInteger unfinished;
  private Runnable done;

  WriteCall(int writes, Runnable done) {
    unfinished = new AtomicInteger(writes);
    this.done = done;
  }

  boolean isDone() {
    return unfinished.get() == 0;
  }

  void finishOne() {
    if (unfinished.decrementAndGet() == 0) {
      Runnable answer = done;
      // The tick guard may keep this object, and must not keep the request with it.
      done = SEVERAL.done;
      try {
        answer.run();
      } catch (RuntimeException e) {
        LOG.error("Could not answer a write", e);
      }
    }
  }
}
