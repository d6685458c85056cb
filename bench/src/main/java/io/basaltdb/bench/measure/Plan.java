package io.basaltdb.bench.measure;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * What to run, the same for both servers.
 *
 * @param prefixes selects the lines whose names begin with one of these; none selects all
 * @param rows the size of the main table, from which the other tables' sizes follow
 * @param window how long a headline line is warmed up, and then measured
 * @param featureWindow the same for each of the many feature lines
 */
public record Plan(List<String> prefixes, int rows, Duration window, Duration featureWindow)
    implements Serializable {

  public boolean selects(String line) {
    return prefixes.isEmpty() || prefixes.stream().anyMatch(line::startsWith);
  }

  /** Tells whether a line named {@code group/...} may be selected. */
  public boolean selectsFrom(String group) {
    return selects(group + "/") || prefixes.stream().anyMatch(p -> p.startsWith(group + "/"));
  }
}
