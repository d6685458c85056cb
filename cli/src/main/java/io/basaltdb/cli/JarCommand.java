package io.basaltdb.cli;

import io.basaltdb.mapreduce.jobs.Jobs;
import io.basaltdb.server.StartException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** A user's job. {@code bin/basalt} has put the directories of settings on the class path. */
@Command(
    name = "jar",
    description = "Run your own MapReduce job, as hadoop jar does.",
    modelTransformer = JarCommand.OptionsEndAtTheJar.class)
final class JarCommand implements Callable<Integer> {
  static final class OptionsEndAtTheJar implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      command.parser().stopAtPositional(true);
      return command;
    }
  }

  @Parameters(index = "0", paramLabel = "JAR")
  private String jar = "";

  @Parameters(
      index = "1..*",
      paramLabel = "ARGUMENT",
      description = "The main class, unless the jar names one; then the job's own arguments.")
  private List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    if (mainClassIsMissing()) {
      throw new StartException(jar + " names no main class. Give one after the jar.");
    }
    // Progress and counters, which the ready-made jobs print by themselves.
    System.getProperties()
        .putIfAbsent("org.slf4j.simpleLogger.log.org.apache.hadoop.mapreduce.Job", "info");
    arguments.add(0, jar);
    try {
      Jobs.runJar(arguments.toArray(String[]::new));
      return 0;
    } catch (ClassNotFoundException e) {
      throw new StartException(jar + " has no class " + e.getMessage());
    } catch (Throwable failure) {
      failure.printStackTrace();
      return 1;
    }
  }

  private boolean mainClassIsMissing() {
    try (JarFile file = new JarFile(jar)) {
      Manifest manifest = file.getManifest();
      return arguments.isEmpty()
          && (manifest == null
              || !manifest.getMainAttributes().containsKey(Attributes.Name.MAIN_CLASS));
    } catch (IOException e) {
      throw new StartException("Cannot read " + jar + " as a jar: " + e);
    }
  }
}
