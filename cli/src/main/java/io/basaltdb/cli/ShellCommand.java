package io.basaltdb.cli;

import io.basaltdb.shell.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "shell", description = "Open the shell on a running Basalt or HBase.")
final class ShellCommand implements Callable<Integer> {
  @Mixin final SettingsOptions settingsOptions = new SettingsOptions();

  @Option(
      names = {"-n", "--noninteractive"},
      description = "Run FILE, or else standard input, and exit with 1 at the first error.")
  boolean stopAtError;

  @Parameters(
      paramLabel = "FILE [ARG]",
      description = "A script to run first, and the arguments that it finds in ARGV.")
  List<String> script = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    return Shell.run(settingsOptions.load().asMap(), script, stopAtError);
  }
}
