package io.basaltdb.cli;

import java.io.File;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "classpath", description = "Print the class path for your own programs.")
final class ClasspathCommand implements Callable<Integer> {
  enum Library {
    CLIENT,
    MAPREDUCE
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "client|mapreduce",
      description = "The client alone (the default), or with the MapReduce classes and Hadoop.")
  Library library = Library.CLIENT;

  @Override
  public Integer call() throws IOException {
    String libraries = Installation.classPath(library.name().toLowerCase(Locale.ROOT));
    System.out.println(SettingsOptions.directory() + File.pathSeparator + libraries);
    return 0;
  }
}
