package io.basaltdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.testkit.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * The shell on a real pseudo-terminal, which util-linux's {@code script} provides. It has no size.
 */
@EnabledOnOs(OS.LINUX)
class ShellTerminalTest {
  private static final String UP_ARROW = "\u001bOA";
  private static final String CONTROL_C = "\u0003";

  /** The line editor turns bracketed paste on each time that it starts to read a line. */
  private static final String READING = "\u001b[?2004h";

  @TempDir Path directory;

  @Test
  void completesAlignsRemembersAndSurvivesControlC() throws IOException {
    try (ChildProcess shell = start()) {
      shell.awaitOutput(Pattern.compile("basalt> "));
      type(shell, "create 'tty_people', 'profile'\r");
      type(shell, "put 'tty_p\t, '山田', 'pro\tname', 'Zoë', 1001\r");
      type(shell, "put 'tty_people', 'alexander', 'profile:id', \"\\e[2J\", 1001\r");
      assertThat(type(shell, "sca\t'tty_people', LIM\t5\r"))
          .contains(
              "alexander  profile:id    1970-01-01T00:00:01.001  \\x1B[2J",
              "山田       profile:name  1970-01-01T00:00:01.001  Zoë");
      assertThat(type(shell, UP_ARROW + "\r")).contains("2 row(s)");
      assertThat(type(shell, "get 'tty_people’, 'a'\r")).contains("curly quote");

      send(shell, "kept = 6 * 7; puts 'loop' + 'ing'; loop { get_table('tty_people') }\r");
      shell.awaitOutput(Pattern.compile("looping"));
      assertThat(type(shell, CONTROL_C)).contains("Cancelled");
      send(shell, "begin; puts 'dea' + 'f'; sleep; rescue Interrupt; end; sleep\r");
      shell.awaitOutput(Pattern.compile("deaf"));
      assertThat(type(shell, CONTROL_C)).contains("Cancelled");
      type(shell, "'never closed\r");
      type(shell, CONTROL_C);
      assertThat(type(shell, "kept + count('tty_people')\r")).contains("=> 44");

      send(shell, "exit\r");
      assertThat(shell.awaitExit()).isZero();
    }
    assertThat(Files.readString(directory.resolve(".basalt_history"))).contains("LIMIT => 5");
  }

  private ChildProcess start() {
    ProcessBuilder shell = Shells.command(directory);
    String quoted =
        shell.command().stream()
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(joining(" "));
    // A build that was started in the background ignores SIGINT, and hands that down.
    shell.command("env", "--default-signal=INT", "script", "-qfec", "exec " + quoted, "/dev/null");
    shell.environment().put("TERM", "xterm");
    shell.environment().put("SHELL", "/bin/sh");
    return ChildProcess.start(shell, directory.resolve("screen"));
  }

  /** Returns what appears up to the next prompt. */
  private static String type(ChildProcess shell, String keys) throws IOException {
    String before = shell.output();
    int prompts = before.split(Pattern.quote(READING), -1).length;
    send(shell, keys);
    shell.awaitOutput(
        Pattern.compile("(?s)\\A(?>.*?%s){%d}".formatted(Pattern.quote(READING), prompts)));
    return shell.output().substring(before.length());
  }

  private static void send(ChildProcess shell, String keys) throws IOException {
    shell.input().write(keys.getBytes(UTF_8));
    shell.input().flush();
  }
}
