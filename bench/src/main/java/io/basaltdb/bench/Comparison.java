package io.basaltdb.bench;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Outcome;
import io.basaltdb.bench.measure.Outcome.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Both servers' outcomes, by line. A figure that is missing is NaN. */
final class Comparison {
  private final Map<String, Outcome> hbase;
  private final Map<String, Outcome> basalt;

  Comparison(List<Outcome> hbase, List<Outcome> basalt) {
    this.hbase = byLine(hbase);
    this.basalt = byLine(basalt);
  }

  /** Joins the outcomes in these runs' directories. Of two on one line, the later counts. */
  static Comparison ofRuns(List<Path> runs) throws IOException {
    for (Path run : runs) {
      if (Stream.of(Contender.values()).noneMatch(side -> Files.exists(side.outcomesFile(run)))) {
        throw new NoSuchFileException(run.toString(), null, "it holds no run's outcomes");
      }
    }
    return new Comparison(load(Contender.HBASE, runs), load(Contender.BASALT, runs));
  }

  private static List<Outcome> load(Contender side, List<Path> runs) throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (Path file : runs.stream().map(side::outcomesFile).filter(Files::exists).toList()) {
      outcomes.addAll(Driver.load(file));
    }
    return outcomes;
  }

  /** Returns Basalt's outcomes in the order run, or HBase's if it ran alone. */
  List<Outcome> shown() {
    return List.copyOf((basalt.isEmpty() ? hbase : basalt).values());
  }

  double basalt(String line, Figure figure) {
    return figure.of(basalt.get(line));
  }

  /** Lines of Basalt's own client are set against the stock client's on HBase. */
  double hbase(String line, Figure figure) {
    return figure.of(
        hbase.get(line.replaceFirst("^client/", "point/").replaceFirst("^client-", "")));
  }

  double ratio(String line, Figure figure) {
    return basalt(line, figure) / hbase(line, figure);
  }

  List<String> failures() {
    return Stream.concat(failures("HBase", hbase), failures("Basalt", basalt)).toList();
  }

  private static Stream<String> failures(String server, Map<String, Outcome> side) {
    return side.values().stream()
        .filter(Failure.class::isInstance)
        .map(
            failure ->
                "%s failed on %s: %s"
                    .formatted(failure.line(), server, ((Failure) failure).cause()));
  }

  private static Map<String, Outcome> byLine(List<Outcome> outcomes) {
    Map<String, Outcome> byLine = new LinkedHashMap<>();
    outcomes.forEach(outcome -> byLine.put(outcome.line(), outcome));
    return byLine;
  }
}
