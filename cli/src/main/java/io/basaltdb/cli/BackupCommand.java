package io.basaltdb.cli;

import io.basaltdb.master.backup.Backups;
import io.basaltdb.server.StartException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Copy a snapshot to a directory of backups.")
final class BackupCommand implements Runnable {
  static final String DIRECTORY_HELP = "A local path, or the URI of any Hadoop file system.";

  @Mixin final SettingsOptions settingsOptions = new SettingsOptions();

  @Parameters(
      index = "0",
      paramLabel = "SNAPSHOT",
      description = "A snapshot of the running cluster.")
  String snapshot = "";

  @Parameters(index = "1", paramLabel = "DIRECTORY", description = DIRECTORY_HELP)
  String directory = "";

  @Override
  public void run() {
    try {
      Backups.Totals totals = new Backups(settingsOptions.load()).backUp(snapshot, directory);
      System.out.printf(
          "Backed up '%s' of table %s: verified %d files, of which %d were copied (%d bytes).%n",
          snapshot, totals.table(), totals.files(), totals.copiedFiles(), totals.copiedBytes());
    } catch (IOException | IllegalArgumentException e) {
      throw new StartException("The backup failed: " + e.getMessage(), e);
    }
  }
}
