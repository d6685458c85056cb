package io.basaltdb.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Hadoop's MiniDFSCluster with three DataNodes, in one process of its own on loopback. */
public final class Hdfs implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("Started MiniDFSCluster");

  private final int port = Ports.free();
  private final Server server;

  /** Configures it. The first start formats {@code directory}, and later ones keep its files. */
  public Hdfs(Path directory) {
    this.server = new Server(directory, READY, this::command);
  }

  /** Returns the process, to start, kill or freeze. */
  public Server server() {
    return server;
  }

  public String uri(String path) {
    return "hdfs://" + Server.LOOPBACK + ":" + port + path;
  }

  /** Runs {@code hdfs dfs} with these arguments and returns its output. */
  public String shell(String... arguments) {
    ProcessBuilder command = hadoop("org.apache.hadoop.fs.FsShell", List.of(arguments));
    return ChildProcess.start(command, server.directory().resolve("shell.log"))
        .awaitSuccess(ChildProcess.PATIENCE);
  }

  @Override
  public void close() {
    server.close();
  }

  private ProcessBuilder command(Server configured) {
    Path data = configured.dataDirectory();
    List<String> arguments =
        new ArrayList<>(List.of("-datanodes", "3", "-nnport", Integer.toString(port)));
    arguments.addAll(List.of("-D", "hdfs.minidfs.basedir=" + data));
    if (!Files.exists(data)) {
      arguments.add("-format");
    }
    return hadoop("org.apache.hadoop.test.MiniDFSClusterManager", arguments);
  }

  private ProcessBuilder hadoop(String mainClass, List<String> arguments) {
    Path logging = server.directory().resolve("log4j.properties");
    try {
      Files.createDirectories(server.directory());
      Files.writeString(logging, StockHBase.resource("hdfs-log4j.properties"));
      SiteFile.write(server.directory().resolve("core-site.xml"), Map.of("fs.defaultFS", uri("")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String classPath =
        server.directory() + File.pathSeparator + StockHBase.resource("hdfs.classpath").strip();
    return Jvm.command(server.jvmOptions(), classPath, mainClass, arguments)
        .directory(server.directory().toFile());
  }
}
