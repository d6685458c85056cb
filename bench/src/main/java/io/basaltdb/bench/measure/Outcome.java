package io.basaltdb.bench.measure;

import java.io.Serializable;

/** What one line gave on one server. */
public sealed interface Outcome extends Serializable {
  String line();

  /** The cost of a line whose every answer was right. Untimed calls have no percentiles (NaN). */
  record Cost(
      String line,
      double perSecond,
      double p99Micros,
      double p999Micros,
      double serverMicros,
      double clientMicros)
      implements Outcome {}

  /** A size or a time. */
  record Amount(String line, double value, String unit) implements Outcome {
    public static Amount ofBytes(String line, long bytes) {
      return new Amount(line, bytes / 1e6, "MB");
    }

    public static Amount ofNanos(String line, long nanos) {
      return new Amount(line, nanos / 1e6, "ms");
    }
  }

  /** A call threw, or gave a wrong answer. */
  record Failure(String line, String cause) implements Outcome {}
}
