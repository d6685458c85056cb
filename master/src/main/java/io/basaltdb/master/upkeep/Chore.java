package io.basaltdb.master.upkeep;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats a task on a thread of its own. A failed pass is logged and the next one starts afresh.
 */
public final class Chore implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

  /** A pass that takes long is followed by a longer pause, however short the period. */
  private static final int PAUSE_TO_WORK_RATIO = 5;

  /** And one that is not cheap waits up to five periods, so that an idle master stays idle. */
  private static final int PAUSE_TO_CHEAP_WORK_RATIO = 50;

  /** One pass. */
  public interface Task {
    void run() throws IOException;

    /** The part of the last pass that a longer pause would not save, but only add to the next. */
    default long backlogNanos() {
      return 0;
    }
  }

  private final CountDownLatch closed = new CountDownLatch(1);

  private final boolean paced;

  private Chore(boolean paced) {
    this.paced = paced;
  }

  public static Chore start(String name, Duration period, Task task) {
    return new Chore(true).begin(name, period, task);
  }

  /** For a task that is slow only when it waits, and must not be put off for that. */
  public static Chore startPunctual(String name, Duration period, Task task) {
    return new Chore(false).begin(name, period, task);
  }

  private Chore begin(String name, Duration period, Task task) {
    new DefaultThreadFactory(name, true).newThread(() -> repeat(name, period, task)).start();
    return this;
  }

  /** No further pass starts. One that is running ends by itself. */
  @Override
  public void close() {
    closed.countDown();
  }

  private static long pauseNanos(long periodNanos, long workNanos) {
    long thrifty = Math.min(5 * periodNanos, PAUSE_TO_CHEAP_WORK_RATIO * workNanos);
    return Math.max(Math.max(periodNanos, thrifty), PAUSE_TO_WORK_RATIO * workNanos);
  }

  private void repeat(String name, Duration period, Task task) {
    long pauseNanos = period.toNanos();
    try {
      while (!closed.await(pauseNanos, TimeUnit.NANOSECONDS)) {
        long startNanos = System.nanoTime();
        try {
          task.run();
          long workNanos = System.nanoTime() - startNanos - task.backlogNanos();
          pauseNanos = pauseNanos(period.toNanos(), paced ? workNanos : 0);
        } catch (IOException e) {
          if (closed.getCount() > 0) {
            LOG.warn("The {} gave up this pass: {}", name, e.toString());
          }
        } catch (RuntimeException e) {
          LOG.error("The {} gave up this pass", name, e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
