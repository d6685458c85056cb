package io.basaltdb.bench;

import io.basaltdb.bench.measure.Plan;
import java.util.Iterator;
import java.util.Locale;
import java.util.stream.Stream;

/** Groups of lines that share one server. */
enum Stage {
  MAIN(
      "load",
      "point",
      "crowd",
      "async",
      "single",
      "paced",
      "ycsb",
      "cell",
      "write",
      "scan",
      "rpc",
      "filter",
      "comparator",
      "scale",
      "shape",
      "family",
      "large",
      "admin",
      "client",
      "client-crowd",
      "client-async",
      "client-ycsb",
      "sustained",
      "footprint",
      "small-cache"),
  OVERWRITE("overwrite"),
  JOB("job"),
  START("start"),
  HDFS("hdfs");

  private final String groups;

  Stage(String... groups) {
    this.groups = String.join(" ", groups);
  }

  boolean isSelectedBy(Plan plan) {
    return plan.selectsFrom(groups.split(" ", -1));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The names of all groups, for the help text. */
  static final class Groups implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(values())
          .flatMap(stage -> Stream.of(stage.groups.split(" ", -1)))
          .iterator();
    }
  }
}
