package io.basaltdb.bench;

import io.basaltdb.bench.measure.Outcome;
import io.basaltdb.bench.measure.Outcome.Cost;
import io.basaltdb.bench.measure.Outcome.Failure;
import io.basaltdb.bench.measure.Outcome.Size;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the two servers' outcomes side by side as Markdown, and lists the targets missed. */
final class Report {
  private static final String NONE = "-";
  private static final double BYTES_PER_MB = 1e6;
  private static final Map<String, String> TITLES =
      Map.of(
          "load", "Load and read back, per row",
          "point", "Point calls",
          "client", "Basalt's client on Basalt, beside the stock client on HBase",
          "ycsb", "YCSB",
          "overwrite", "Overwriting the table ten times");

  private final Map<String, Outcome> hbase;
  private final Map<String, Outcome> basalt;

  Report(List<Outcome> hbase, List<Outcome> basalt) {
    this.hbase = byLine(hbase);
    this.basalt = byLine(basalt);
  }

  boolean hasFailures() {
    return Stream.of(hbase, basalt)
        .flatMap(side -> side.values().stream())
        .anyMatch(Failure.class::isInstance);
  }

  String markdown() {
    var out = new StringBuilder();
    Map<String, Outcome> shown = basalt.isEmpty() ? hbase : basalt;
    shown.values().stream()
        .filter(Cost.class::isInstance)
        .map(Outcome::line)
        .collect(Collectors.groupingBy(Report::title, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (title, lines) -> {
              out.append("### ").append(title).append("\n\n");
              out.append(
                  "| Line | Calls a second | Ratio | p99, µs | Server CPU, µs a call | Ratio | Client CPU, µs a call |\n");
              out.append("|---|--:|--:|--:|--:|--:|--:|\n");
              lines.forEach(line -> out.append(costRow(line)));
              out.append('\n');
            });
    List<Outcome> sizes = shown.values().stream().filter(Size.class::isInstance).toList();
    if (!sizes.isEmpty()) {
      out.append("| Size | MB | Times the live size |\n|---|--:|--:|\n");
      sizes.forEach(size -> out.append(sizeRow(size.line())));
      out.append('\n');
    }
    List<String> misses = misses();
    out.append("### Failures and missed targets\n\n");
    out.append(misses.isEmpty() ? "None among the lines compared.\n" : "");
    misses.forEach(miss -> out.append("- ").append(miss).append('\n'));
    return out.toString();
  }

  List<String> misses() {
    List<String> misses = new ArrayList<>();
    addFailures(misses, "HBase", hbase);
    addFailures(misses, "Basalt", basalt);
    for (String line : basalt.keySet()) {
      double rate = ratio(line, Cost::perSecond);
      double serverCpu = ratio(line, Cost::serverMicros);
      switch (group(line)) {
        case "point" -> {
          atLeast(misses, line, "HBase's calls a second", rate, 1.5);
          atMost(misses, line, "HBase's server CPU", serverCpu, 0.5);
        }
        case "client" -> {
          atLeast(misses, line, "HBase's calls a second", rate, 3);
          atMost(misses, line, "the stock client's CPU", ratio(line, Cost::clientMicros), 0.5);
        }
        default -> atMost(misses, line, "HBase's server CPU", serverCpu, 1);
      }
    }
    String size = "overwrite/size-after";
    atMost(misses, size, "the live size", timesLive(basalt, size), 2);
    String after = "overwrite/get-after";
    double slowdown =
        figure(basalt.get("overwrite/get-before"), Cost::perSecond)
            / figure(basalt.get(after), Cost::perSecond);
    atMost(misses, after, "a Get's time before", slowdown, 1.5);
    return misses;
  }

  private String costRow(String line) {
    return row(
        line,
        both(line, Cost::perSecond),
        ratioText(ratio(line, Cost::perSecond)),
        both(line, Cost::p99Micros),
        both(line, Cost::serverMicros),
        ratioText(ratio(line, Cost::serverMicros)),
        both(line, Cost::clientMicros));
  }

  private String sizeRow(String line) {
    return row(
        line,
        pair(number(megabytes(hbase, line)), number(megabytes(basalt, line))),
        pair(ratioText(timesLive(hbase, line)), ratioText(timesLive(basalt, line))));
  }

  private String both(String line, ToDoubleFunction<Cost> figure) {
    return pair(number(figure(rival(line), figure)), number(figure(basalt.get(line), figure)));
  }

  /** Returns Basalt's figure over HBase's; not a number if either is missing. */
  private double ratio(String line, ToDoubleFunction<Cost> figure) {
    return figure(basalt.get(line), figure) / figure(rival(line), figure);
  }

  private @Nullable Outcome rival(String line) {
    return hbase.get(line.replaceFirst("^client/", "point/"));
  }

  private static double figure(@Nullable Outcome outcome, ToDoubleFunction<Cost> figure) {
    return outcome instanceof Cost cost ? figure.applyAsDouble(cost) : Double.NaN;
  }

  private static double megabytes(Map<String, Outcome> side, String line) {
    return side.get(line) instanceof Size size ? size.bytes() / BYTES_PER_MB : Double.NaN;
  }

  private static double timesLive(Map<String, Outcome> side, String line) {
    return megabytes(side, line) / megabytes(side, "overwrite/live");
  }

  private static void addFailures(List<String> misses, String server, Map<String, Outcome> side) {
    for (Outcome outcome : side.values()) {
      if (outcome instanceof Failure failure) {
        misses.add("%s failed on %s: %s".formatted(failure.line(), server, failure.cause()));
      }
    }
  }

  private static void atLeast(
      List<String> misses, String line, String of, double ratio, double target) {
    if (ratio < target) {
      misses.add(
          "%s: %s times %s; the target is at least %s"
              .formatted(line, ratioText(ratio), of, number(target)));
    }
  }

  private static void atMost(
      List<String> misses, String line, String of, double ratio, double target) {
    if (ratio > target) {
      misses.add(
          "%s: %s times %s; the target is at most %s"
              .formatted(line, ratioText(ratio), of, number(target)));
    }
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String pair(String hbase, String basalt) {
    return hbase.equals(NONE) ? basalt : hbase + " → " + basalt;
  }

  /** Rounds to three significant digits, more than a run can vouch for. */
  private static String number(double value) {
    if (!Double.isFinite(value)) {
      return NONE;
    }
    BigDecimal rounded = new BigDecimal(value, new MathContext(3)).stripTrailingZeros();
    return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
  }

  private static String ratioText(double ratio) {
    if (!Double.isFinite(ratio)) {
      return NONE;
    }
    return ratio < 0.005 ? "< 0.01" : String.format(Locale.ROOT, "%.2f", ratio);
  }

  private static String title(String line) {
    return TITLES.getOrDefault(group(line), "Features");
  }

  private static String group(String line) {
    return line.substring(0, line.indexOf('/'));
  }

  private static Map<String, Outcome> byLine(List<Outcome> outcomes) {
    Map<String, Outcome> byLine = new LinkedHashMap<>();
    outcomes.forEach(outcome -> byLine.put(outcome.line(), outcome));
    return byLine;
  }
}
