package io.basaltdb.bench.measure;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * What to run, the same for both servers.
 *
 * @param prefixes selects the lines whose names begin with one of these; none selects all
 * @param rows the size of the main table, from which the other tables' sizes follow
 * @param window how long a headline line is warmed up, and then measured
 * @param featureWindow the same for each of the many feature lines
 * @param sustained how long the sustained writes go on
 */
public record Plan(
    List<String> prefixes, int rows, Duration window, Duration featureWindow, Duration sustained)
    implements Serializable {

  public boolean selects(String line) {
    return prefixes.isEmpty() || prefixes.stream().anyMatch(line::startsWith);
  }

  /** Tells whether a line named {@code group/...} may be selected, for any of the groups. */
  public boolean selectsFrom(String... groups) {
    return Stream.of(groups)
        .map(group -> group + "/")
        .anyMatch(start -> selects(start) || prefixes.stream().anyMatch(p -> p.startsWith(start)));
  }
}
