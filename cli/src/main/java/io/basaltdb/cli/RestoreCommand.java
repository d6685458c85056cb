package io.basaltdb.cli;

import io.basaltdb.master.backup.Backups;
import io.basaltdb.server.StartException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Bring a backup into the running cluster, as a snapshot.")
final class RestoreCommand implements Runnable {
  @Mixin final SettingsOptions settingsOptions = new SettingsOptions();

  @Parameters(
      index = "0",
      paramLabel = "SNAPSHOT",
      description = "The name that it was backed up under.")
  String snapshot = "";

  @Parameters(index = "1", paramLabel = "DIRECTORY", description = BackupCommand.DIRECTORY_HELP)
  String directory = "";

  @Option(names = "--as", paramLabel = "NAME", description = "Give the snapshot another name.")
  String newName = "";

  @Override
  public void run() {
    String name = newName.isEmpty() ? snapshot : newName;
    try {
      Backups.Totals totals =
          new Backups(settingsOptions.load()).restore(directory, snapshot, name);
      System.out.printf(
          "Restored snapshot '%s' (%d files, %d bytes). To make a table of it, in the shell: clone_snapshot '%s', '%s'%n",
          name, totals.files(), totals.copiedBytes(), name, totals.table());
    } catch (IOException | IllegalArgumentException e) {
      throw new StartException("The restore failed: " + e.getMessage(), e);
    }
  }
}
