package io.basaltdb.testkit;

import java.nio.file.Path;
import java.util.List;

/** Builds command lines for the JDK that runs this code. */
public final class Jvm {
  private Jvm() {}

  public static ProcessBuilder command(
      List<String> options, String classPath, String mainClass, List<String> arguments) {
    var builder =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin/java").toString());
    builder.command().addAll(options);
    builder.command().addAll(List.of("-cp", classPath, mainClass));
    builder.command().addAll(arguments);
    return builder;
  }
}
