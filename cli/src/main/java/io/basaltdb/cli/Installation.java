package io.basaltdb.cli;

import static java.util.stream.Collectors.joining;

import io.basaltdb.shell.Shell;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Where this copy of Basalt is, as {@code bin/basalt} reports it. */
final class Installation {
  private Installation() {}

  static Path home() {
    return Path.of(System.getProperty("basalt.home", "")).toAbsolutePath();
  }

  /** The class path of a module and its libraries, in a package or in a checkout. */
  static String classPath(String module) throws IOException {
    Path lib = home().resolve("lib");
    if (Files.isDirectory(lib)) {
      String own = "lib/basalt-%s-%s.jar".formatted(module, Shell.version());
      String listed = Files.readString(lib.resolve(module + ".classpath")).strip();
      return Arrays.stream((own + ":" + listed).split(":"))
          .map(jar -> home().resolve(jar).toString())
          .collect(joining(File.pathSeparator));
    }
    Path target = home().resolve(module).resolve("target");
    return target.resolve("classes")
        + File.pathSeparator
        + Files.readString(target.resolve("runtime.classpath")).strip();
  }

  static Path launcher() {
    return home().resolve("bin/basalt");
  }
}
