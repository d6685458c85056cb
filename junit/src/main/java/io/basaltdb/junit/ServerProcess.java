package io.basaltdb.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One {@code basalt standalone} on a temporary directory. */
final class ServerProcess {
  private static final String QUORUM = "hbase.zookeeper.quorum";
  private static final String CLIENT_PORT = "hbase.zookeeper.property.clientPort";
  private static final Pattern READY = Pattern.compile("^Basalt is ready: zookeeper=(\\S+):(\\d+)");
  private static final long START_LIMIT_SECONDS = 120;

  /** Tests want a quick start and a quiet log more than peak speed. */
  private static final String JVM_FLAGS =
      "-Xmx1g -XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.log.io.basaltdb=warn";

  private static final Map<String, String> DEFAULTS =
      Map.of(
          CLIENT_PORT,
          "0",
          "hbase.master.port",
          "0",
          "hbase.regionserver.port",
          "0",
          "hbase.master.info.port",
          "-1",
          "hbase.regionserver.info.port",
          "-1");

  private final Path directory;
  private final Process process;
  private final CompletableFuture<Map<String, String>> clientSettings = new CompletableFuture<>();

  private ServerProcess(Path directory, Process process) {
    this.directory = directory;
    this.process = process;
  }

  /** Returns once the server serves. */
  static ServerProcess start(Map<String, String> given) throws IOException, InterruptedException {
    Path launcher = EmbeddedPackage.launcher();
    Path directory = Files.createTempDirectory("basalt-data");
    // Supervised, it ends by itself if this JVM is killed.
    ProcessBuilder builder =
        new ProcessBuilder(
            "bash",
            launcher.toString(),
            "standalone",
            "--supervised",
            "--data",
            directory.toString());
    Map<String, String> settings = new LinkedHashMap<>(DEFAULTS);
    settings.putAll(given);
    settings.forEach((key, value) -> builder.command().add("-D" + key + "=" + value));
    // A developer's own settings could name a real root directory.
    builder.environment().keySet().removeIf(variable -> variable.startsWith("BASALT_"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("BASALT_OPTS", JVM_FLAGS);
    ServerProcess server = new ServerProcess(directory, builder.redirectErrorStream(true).start());
    try {
      server.awaitReady();
      return server;
    } catch (IOException | InterruptedException e) {
      server.discard();
      throw e;
    }
  }

  Map<String, String> clientSettings() {
    return clientSettings.join();
  }

  /** Kills the server, since nothing of it is kept, and deletes its data. */
  void discard() throws IOException {
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private void awaitReady() throws IOException, InterruptedException {
    Thread reader = new Thread(this::readOutput, "basalt-output");
    reader.setDaemon(true);
    reader.start();
    try {
      clientSettings.get(START_LIMIT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw new IOException(
          "Basalt did not start: " + requireNonNull(e.getCause()).getMessage(), e);
    } catch (TimeoutException e) {
      throw new IOException("Basalt was not ready within " + START_LIMIT_SECONDS + " seconds.", e);
    }
  }

  private void readOutput() {
    StringBuilder beforeReady = new StringBuilder();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        Matcher ready = READY.matcher(line);
        if (ready.find()) {
          clientSettings.complete(Map.of(QUORUM, ready.group(1), CLIENT_PORT, ready.group(2)));
        } else {
          System.err.println("[basalt] " + line);
        }
        if (!clientSettings.isDone()) {
          beforeReady.append(line).append('\n');
        }
      }
      clientSettings.completeExceptionally(new IOException(beforeReady.toString().strip()));
    } catch (IOException e) {
      clientSettings.completeExceptionally(e);
    }
  }
}
