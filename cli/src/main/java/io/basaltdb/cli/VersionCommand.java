package io.basaltdb.cli;

import io.basaltdb.shell.Shell;
import picocli.CommandLine.Command;

@Command(name = "version", description = "Print the version.")
final class VersionCommand implements Runnable {
  @Override
  public void run() {
    System.out.println("Basalt " + Shell.version());
  }
}
