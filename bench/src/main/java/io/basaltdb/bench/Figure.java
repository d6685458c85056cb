package io.basaltdb.bench;

import io.basaltdb.bench.measure.Outcome;
import io.basaltdb.bench.measure.Outcome.Amount;
import io.basaltdb.bench.measure.Outcome.Cost;
import org.jspecify.annotations.Nullable;

/** One number of an outcome. */
enum Figure {
  RATE("rate"),
  P99("p99"),
  P999("p99.9"),
  SERVER_CPU("server CPU"),
  CLIENT_CPU("client CPU"),
  AMOUNT("amount");

  final String label;

  Figure(String label) {
    this.label = label;
  }

  /** Returns NaN if the outcome is missing or has no such figure. */
  double of(@Nullable Outcome outcome) {
    if (outcome instanceof Cost cost) {
      return switch (this) {
        case RATE -> cost.perSecond();
        case P99 -> cost.p99Micros();
        case P999 -> cost.p999Micros();
        case SERVER_CPU -> cost.serverMicros();
        case CLIENT_CPU -> cost.clientMicros();
        case AMOUNT -> Double.NaN;
      };
    }
    return this == AMOUNT && outcome instanceof Amount amount ? amount.value() : Double.NaN;
  }
}
