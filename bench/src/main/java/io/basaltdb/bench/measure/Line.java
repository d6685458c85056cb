package io.basaltdb.bench.measure;

import java.util.concurrent.ThreadLocalRandom;

/** One kind of call, which {@code threads} threads repeat, each waiting for its answer. */
public record Line(String name, int threads, Setup setup) {
  public static final int POINT_THREADS = 16;

  /** Gives one thread its call. Not timed. */
  public interface Setup {
    Call prepare() throws Exception;
  }

  /** Makes one call, and throws if its answer is wrong. */
  public interface Call {
    void run(ThreadLocalRandom random) throws Exception;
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
