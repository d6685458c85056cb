package io.basaltdb.cli;

import io.basaltdb.mapreduce.jobs.Jobs;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** A MapReduce job. Its arguments, {@code -D} and {@code --help} too, reach it as typed. */
@Command
final class JobCommand implements Callable<Integer> {
  private final String name;
  private final List<String> arguments = new ArrayList<>();

  private JobCommand(String name) {
    this.name = name;
  }

  static void addAll(CommandLine basalt) {
    add(basalt, "importtsv", "Load tab- or comma-separated files into a table.");
    add(basalt, "rowcounter", "Count a table's rows in parallel.");
    add(basalt, "export", "Write a table to files.");
    add(basalt, "import", "Load the files of an export, Basalt's or HBase's.");
    add(basalt, "copytable", "Copy a table, also from another cluster or from HBase.");
  }

  private static void add(CommandLine basalt, String name, String description) {
    JobCommand job = new JobCommand(name);
    CommandLine command = new CommandLine(job);
    command.getCommandSpec().usageMessage().description(description);
    command.getCommandSpec().preprocessor((rest, spec, argument, info) -> job.takeAll(rest));
    basalt.addSubcommand(name, command);
  }

  @SuppressWarnings("JdkObsolete") // picocli's choice of type.
  private boolean takeAll(Stack<String> rest) {
    while (!rest.isEmpty()) {
      arguments.add(rest.pop());
    }
    return false;
  }

  @Override
  public Integer call() {
    return Jobs.run(name, new SettingsOptions().load().asMap(), arguments.toArray(String[]::new));
  }
}
