package io.basaltdb.cli;

import java.nio.file.Path;

/** Where this copy of Basalt is, as {@code bin/basalt} reports it. */
final class Installation {
  private Installation() {}

  static Path home() {
    return Path.of(System.getProperty("basalt.home", "")).toAbsolutePath();
  }

  static Path launcher() {
    return home().resolve("bin/basalt");
  }
}
