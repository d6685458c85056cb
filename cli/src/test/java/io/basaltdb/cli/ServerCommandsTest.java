package io.basaltdb.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import io.basaltdb.testkit.Server;
import io.basaltdb.testkit.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the server commands start, refuse to start, and stop. */
class ServerCommandsTest {
  private static final List<String> PORTS =
      List.of(Server.ZOOKEEPER_PORT, Server.MASTER_PORT, Server.REGION_SERVER_PORT);

  @TempDir Path directory;

  @Test
  void whatTheStandaloneShellWroteIsServedByAClusterOnTheSameDirectory() throws IOException {
    Path data = directory.resolve("my data");
    Path script =
        Files.writeString(
            directory.resolve("in"), "create 't', 'f'\nput 't', 'r', 'f:a', 'kept'\n");
    ProcessBuilder standalone =
        command("standalone", data, "--shell").redirectInput(script.toFile());
    try (ChildProcess process = ChildProcess.start(standalone, directory.resolve("standalone"))) {
      assertThat(process.awaitExit()).as(process.output()).isZero();
      assertThat(process.output()).containsOnlyOnce("ready").doesNotContain("INFO", "ERROR");
    }

    ProcessBuilder cluster = command("cluster", data, "--servers", "2");
    try (ChildProcess process = ChildProcess.start(cluster, directory.resolve("cluster"))) {
      Pattern ready = Pattern.compile("ready: zookeeper=(\\S+)\n");
      process.awaitOutput(ready);
      String quorum = ready.matcher(process.output()).results().findFirst().orElseThrow().group(1);
      Path read = Files.writeString(directory.resolve("read.rb"), "get 't', 'r'\nstatus\n");
      var shell =
          Basalt.command(
              List.of("shell", "-n", "-D" + Server.QUORUM + "=" + quorum, read.toString()));
      assertThat(
              ChildProcess.start(shell, directory.resolve("shell"))
                  .awaitSuccess(ChildProcess.PATIENCE))
          .contains("value=kept", "2 servers");

      List<ProcessHandle> children =
          ProcessHandle.of(process.pid()).orElseThrow().children().toList();
      assertThat(process.stop()).isZero();
      assertThat(children).hasSize(3).noneMatch(ProcessHandle::isAlive);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {Server.ZOOKEEPER_PORT, Server.MASTER_PORT, Server.REGION_SERVER_PORT})
  void aPortInUseIsOneLine(String key) {
    String port = SharedServers.basalt().settings().get(key);
    assertThat(refusal(command("standalone", directory, "-D" + key + "=" + port)))
        .contains(":" + port, key);
  }

  @Test
  void aDataDirectoryInUseIsOneLine() {
    Server running = SharedServers.basalt();
    assertThat(refusal(command("standalone", running.dataDirectory())))
        .contains(
            running.dataDirectory().getFileName().toString(), "process " + running.process().pid());
  }

  @Test
  void aRoleNeverGuessesTheRootDirectory() {
    assertThat(refusal(command("regionserver", directory))).contains("hbase.rootdir");
  }

  private String refusal(ProcessBuilder command) {
    try (ChildProcess process = ChildProcess.start(command, directory.resolve("refusal"))) {
      assertThat(process.awaitExit()).as(process.output()).isOne();
      assertThat(process.output()).hasLineCount(1).doesNotContain("ready");
      return process.output();
    }
  }

  private static ProcessBuilder command(String name, Path data, String... more) {
    List<String> arguments = new ArrayList<>(List.of(name, "--data", data.toString()));
    PORTS.forEach(key -> arguments.add("-D" + key + "=0"));
    arguments.addAll(List.of(more));
    ProcessBuilder command = Basalt.command(arguments);
    command.environment().put("BASALT_OPTS", "-Xmx512m -XX:TieredStopAtLevel=1");
    return command;
  }
}
