package io.basaltdb.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.basaltdb.client.HBaseAdmin;
import io.basaltdb.client.HColumnDescriptor;
import io.basaltdb.client.HTableDescriptor;
import io.basaltdb.client.TableName;
import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import io.basaltdb.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreCommandTest {
  private static final int ANOTHER_USER = 65_534;

  @TempDir Path directory;

  @Test
  void rootMayNotWriteIntoAnotherUsersRootDirectory() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "Only root can give a file away");
    String backups = directory.resolve("backups").toString();
    try (Server server = Basalt.standalone(directory).start();
        HBaseAdmin admin = new HBaseAdmin(server.clientSettings().entrySet())) {
      admin.createTable(new HTableDescriptor("t").addFamily(new HColumnDescriptor("f")));
      admin.snapshot("s", TableName.valueOf("t"));
      start(server, "backup", "s", backups).awaitSuccess(ChildProcess.PATIENCE);
      Path root = server.dataDirectory().resolve("root");
      Files.setAttribute(root, "unix:uid", ANOTHER_USER);

      ChildProcess refused = start(server, "restore", "s", backups, "--as", "again");

      assertThat(refused.awaitExit()).as(refused.output()).isOne();
      assertThat(refused.output()).contains("Run this as " + Files.getOwner(root).getName());
      Files.setAttribute(root, "unix:uid", 0);
      assertThat(
              start(server, "restore", "s", backups, "--as", "again")
                  .awaitSuccess(ChildProcess.PATIENCE))
          .contains("Restored snapshot 'again'");
    }
  }

  private ChildProcess start(Server server, String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    server.clientSettings().forEach((key, value) -> arguments.add("-D" + key + "=" + value));
    return ChildProcess.start(Basalt.command(arguments), directory.resolve("command.log"));
  }
}
