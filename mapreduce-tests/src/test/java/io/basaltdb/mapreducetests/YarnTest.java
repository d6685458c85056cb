package io.basaltdb.mapreducetests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.examples.CustomersByCity;
import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import io.basaltdb.testkit.Jvm;
import io.basaltdb.testkit.Server;
import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The example and importtsv on a real YARN cluster with HDFS. Hadoop's application master listens
 * on every interface, so all of it runs in a network namespace that has only loopback.
 */
@Tag("long")
class YarnTest {
  @TempDir Path directory;

  @Test
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void jobsRunOnYarn() {
    ProcessBuilder command =
        Jvm.command(
            List.of(
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Dbasalt.home=" + Basalt.home()),
            System.getProperty("java.class.path"),
            Inside.class.getName(),
            List.of());
    command
        .command()
        .addAll(
            0,
            List.of(
                "unshare",
                "--user",
                "--map-root-user",
                "--net",
                "--uts",
                "--pid",
                "--mount-proc",
                "--fork",
                "--kill-child",
                "sh",
                "-c",
                "ip link set lo up && hostname localhost && \"$@\"",
                "sh"));
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    String output =
        ChildProcess.start(command.directory(directory.toFile()), directory.resolve("yarn.log"))
            .awaitSuccess(Duration.ofMinutes(19));
    assertThat(output).contains("runs at http", "ROWS=3", "summary [Lima=1, Oslo=2]");
  }

  /** The process inside the namespace. */
  static final class Inside {
    public static void main(String[] args) {
      try {
        run();
        System.exit(0);
      } catch (Exception | Error e) {
        e.printStackTrace();
        System.exit(1);
      }
    }

    private static void run() throws Exception {
      var conf = new org.apache.hadoop.conf.Configuration();
      MiniDFSCluster hdfs =
          new MiniDFSCluster.Builder(conf, new File("hdfs").getAbsoluteFile()).build();
      conf.set("fs.defaultFS", hdfs.getURI().toString());
      conf.setBoolean("yarn.nodemanager.disk-health-checker.enable", false);
      // Containers get Hadoop alone: whatever else a task needs, its job must ship.
      conf.set(
          "mapreduce.application.classpath",
          Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
              .filter(
                  entry ->
                      new File(entry)
                          .getName()
                          .matches("(hadoop-client-|slf4j-|commons-logging).*"))
              .collect(Collectors.joining(",")));
      conf.set(
          "yarn.app.mapreduce.am.command-opts",
          "-Xmx256m -XX:TieredStopAtLevel=1 --add-opens=java.base/java.lang=ALL-UNNAMED");
      conf.set("mapred.child.java.opts", "-Xmx256m -XX:TieredStopAtLevel=1");
      MiniMRYarnCluster yarn = new MiniMRYarnCluster("yarn");
      yarn.init(conf);
      yarn.start();
      var site = yarn.getConfig();
      site.setBoolean("yarn.is.minicluster", false);
      Path confDirectory = Files.createDirectory(Path.of("conf")).toAbsolutePath();
      try (OutputStream out = Files.newOutputStream(confDirectory.resolve("mapred-site.xml"))) {
        site.writeXml(out);
      }
      try (OutputStream out =
          hdfs.getFileSystem().create(new org.apache.hadoop.fs.Path("/customers.csv"))) {
        out.write("c1,Oslo\nc2,Lima\nc3,\"Oslo\"\n".getBytes(UTF_8));
      }

      try (Server basalt = Basalt.standalone(Path.of("basalt").toAbsolutePath()).start()) {
        List<String> arguments =
            new ArrayList<>(
                List.of(
                    "importtsv",
                    "-Dimporttsv.columns=HBASE_ROW_KEY,address:city",
                    "customers",
                    "/customers.csv"));
        basalt.clientSettings().forEach((key, value) -> arguments.add(1, "-D" + key + "=" + value));
        ProcessBuilder load = Basalt.command(arguments);
        load.environment().put("HADOOP_CONF_DIR", confDirectory.toString());
        System.out.println(
            ChildProcess.start(load, Path.of("importtsv.log")).awaitSuccess(Duration.ofMinutes(8)));

        basalt.clientSettings().forEach(site::set);
        assertThat(
                org.apache.hadoop.util.ToolRunner.run(site, new CustomersByCity(), new String[0]))
            .isZero();
        System.out.println("summary " + Tables.summary(basalt, "customers"));
      }
    }
  }
}
