package io.basaltdb.bench.measure;

import java.io.Serializable;

/** What one line gave on one server. */
public sealed interface Outcome extends Serializable {
  String line();

  /**
   * The cost of a line whose every answer was right.
   *
   * @param p99Micros not a number where single calls were not timed
   */
  record Cost(
      String line, double perSecond, double p99Micros, double serverMicros, double clientMicros)
      implements Outcome {}

  /** An amount of disk space. */
  record Size(String line, long bytes) implements Outcome {}

  /** A call threw, or gave a wrong answer. */
  record Failure(String line, String cause) implements Outcome {}
}
