package io.basaltdb.bench.measure;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One kind of call, which {@code threads} threads repeat, each waiting for its answer.
 *
 * @param offeredPerSecond 0 for as fast as possible. Otherwise calls are due at even intervals, and
 *     each is timed from when it was due, so that a stall counts against all that it delays
 * @param background what one more thread repeats meanwhile, untimed
 */
public record Line(
    String name, int threads, Setup setup, double offeredPerSecond, Optional<Setup> background) {
  public static final int POINT_THREADS = 16;

  /** Enough calls in flight that both servers are short of CPU rather than of callers. */
  public static final int MANY_CALLERS = 64;

  public Line(String name, int threads, Setup setup) {
    this(name, threads, setup, 0, Optional.empty());
  }

  public Line crowded() {
    return new Line(name, MANY_CALLERS, setup, offeredPerSecond, background);
  }

  public Line offering(double perSecond) {
    return new Line(name, threads, setup, perSecond, background);
  }

  public Line beside(Setup other) {
    return new Line(name, threads, setup, offeredPerSecond, Optional.of(other));
  }

  /** Gives one thread its call. Not timed. */
  public interface Setup {
    Call prepare() throws Exception;
  }

  /** Makes one call, and throws if its answer is wrong. */
  public interface Call {
    void run(ThreadLocalRandom random) throws Exception;
  }

  /** A call that holds no thread. Each of the line's callers starts its next from the answer. */
  public interface AsyncCall extends Call {
    CompletableFuture<?> start(ThreadLocalRandom random);

    @Override
    default void run(ThreadLocalRandom random) {
      start(random).join();
    }
  }

  public static void expect(long expected, long actual, String what) {
    if (expected != actual) {
      throw new IllegalStateException("Expected " + expected + " " + what + ", got " + actual);
    }
  }

  public static void check(boolean holds, String what) {
    if (!holds) {
      throw new IllegalStateException("Expected " + what);
    }
  }
}
