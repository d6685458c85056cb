package io.basaltdb.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import io.basaltdb.testkit.Jvm;
import io.basaltdb.testkit.SharedServers;
import io.basaltdb.testkit.SiteFile;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs each example as a reader would: in a JVM of its own, on the client's class path and a site
 * file.
 */
class ExamplesTest {
  @TempDir Path directory;

  @Test
  void customers() throws Exception {
    assertThat(run(Customers.class))
        .containsExactly(
            "c1 lives in Oslo",
            "ordered teapot at 2000",
            "ordered kettle at 1000",
            "in Oslo: c1",
            "in Oslo: c3",
            "orders left: 0");
  }

  @Test
  void tickets() throws Exception {
    assertThat(run(Tickets.class))
        .containsExactly("first got the seat; 1 sold", "second came too late");
  }

  @Test
  void readings() throws Exception {
    assertThat(run(Readings.class)).containsExactly("the first 100 levels add up to 9900");
  }

  private List<String> run(Class<?> example) throws Exception {
    SiteFile.write(directory.resolve("hbase-site.xml"), SharedServers.basalt().clientSettings());
    String client =
        ChildProcess.start(
                Basalt.command(List.of("classpath", "client")), directory.resolve("classpath.log"))
            .awaitSuccess(ChildProcess.PATIENCE)
            .strip();
    assertThat(client).doesNotContain("hadoop", "guava", "rocksdb", "netty");
    String classPath =
        String.join(
            File.pathSeparator,
            directory.toString(),
            Path.of(example.getProtectionDomain().getCodeSource().getLocation().toURI()).toString(),
            client);
    return ChildProcess.start(
            Jvm.command(List.of("-Xmx128m"), classPath, example.getName(), List.of()),
            directory.resolve("example.log"))
        .awaitSuccess(ChildProcess.PATIENCE)
        .lines()
        .toList();
  }
}
