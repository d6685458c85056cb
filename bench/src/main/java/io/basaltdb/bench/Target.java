package io.basaltdb.bench;

import static io.basaltdb.bench.Figure.AMOUNT;
import static io.basaltdb.bench.Figure.CLIENT_CPU;
import static io.basaltdb.bench.Figure.P99;
import static io.basaltdb.bench.Figure.RATE;
import static io.basaltdb.bench.Figure.SERVER_CPU;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;

/**
 * What a line should reach on Basalt: at least {@code limit} times its basis for a rate, at most
 * that for anything else.
 */
record Target(
    Figure figure, double limit, String basisName, ToDoubleBiFunction<Comparison, String> basis) {
  private record Rule(String lines, List<Target> targets) {
    Rule(String lines, Target... targets) {
      this(lines, List.of(targets));
    }
  }

  /** The first rule whose pattern matches a line applies. */
  private static final List<Rule> RULES =
      List.of(
          new Rule("point/.*", timesHbase(SERVER_CPU, 0.25), timesHbase(RATE, 2)),
          new Rule("client/.*", timesHbase(RATE, 3), timesHbase(CLIENT_CPU, 0.5)),
          new Rule(
              "client-(crowd|async)/.*",
              timesHbaseAtBest(RATE, 3),
              timesHbaseAtBest(CLIENT_CPU, 0.5)),
          new Rule("client-ycsb/[abcdf]", timesHbase(RATE, 4)),
          new Rule("load/(write|batch-100-gets)", timesHbase(SERVER_CPU, 0.25)),
          new Rule(
              "load/read-back|ycsb/e|(scan|filter|comparator|shape|large)/.*",
              timesHbase(SERVER_CPU, 0.5)),
          new Rule("single/put-fsync|hdfs/single-put-fsync", timesHbase(RATE, 1)),
          new Rule("single/get|small-cache/get|sustained/write|(hdfs|job)/.*", timesHbase(RATE, 2)),
          new Rule("paced/get-under-writes", timesHbase(P99, 1.0 / 3)),
          new Rule("scale/.*-x10", timesOwn(SERVER_CPU, 1.5, "scale/base")),
          new Rule("sustained/longest-stall", absolute(AMOUNT, 1000)),
          new Rule("start/ready", absolute(AMOUNT, 2000)),
          new Rule("admin/create", absolute(RATE, 10), timesHbase(SERVER_CPU, 1)),
          new Rule("footprint/table-files", timesHbase(AMOUNT, 1)),
          new Rule("footprint/peak-resident", timesOwn(AMOUNT, 1, "footprint/memory-given")),
          new Rule("overwrite/size-after", timesOwn(AMOUNT, 2, "overwrite/live")),
          new Rule("overwrite/get-after", timesOwn(RATE, 1 / 1.5, "overwrite/get-before")),
          new Rule("(ycsb|cell|write|rpc|family|admin)/.*", timesHbase(SERVER_CPU, 1)));

  static List<Target> of(String line) {
    return RULES.stream()
        .filter(rule -> line.matches(rule.lines()))
        .findFirst()
        .map(Rule::targets)
        .orElse(List.of());
  }

  /** Returns NaN if a figure that it needs was not measured. */
  double reached(Comparison comparison, String line) {
    return comparison.basalt(line, figure) / basis.applyAsDouble(comparison, line);
  }

  boolean isMissedBy(double reached) {
    return figure == RATE ? reached < limit : reached > limit;
  }

  private static Target timesHbase(Figure figure, double limit) {
    return new Target(figure, limit, "", (comparison, line) -> comparison.hbase(line, figure));
  }

  /** Against whichever way of calling does best with the stock client on HBase. */
  private static Target timesHbaseAtBest(Figure figure, double limit) {
    return new Target(
        figure,
        limit,
        " of HBase's best",
        (comparison, line) -> {
          String call = line.substring(line.indexOf('/'));
          DoubleSummaryStatistics ways =
              Stream.of("point", "crowd", "async")
                  .mapToDouble(group -> comparison.hbase(group + call, figure))
                  .summaryStatistics();
          return figure == RATE ? ways.getMax() : ways.getMin();
        });
  }

  private static Target timesOwn(Figure figure, double limit, String other) {
    return new Target(
        figure, limit, " of " + other, (comparison, line) -> comparison.basalt(other, figure));
  }

  private static Target absolute(Figure figure, double limit) {
    return new Target(figure, limit, " outright", (comparison, line) -> 1);
  }
}
