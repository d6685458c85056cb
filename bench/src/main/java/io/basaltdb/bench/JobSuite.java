package io.basaltdb.bench;

import static io.basaltdb.bench.measure.Line.expect;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Rows;
import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import io.basaltdb.testkit.Jvm;
import io.basaltdb.testkit.StockHBase;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Times whole MapReduce jobs, each a process in Hadoop's local mode, on twice the main table's
 * rows. Both sides get the same Hadoop, the same heap and collector, and a mapper for each core.
 */
public abstract class JobSuite implements Driver.Suite {
  private static final TableName TABLE = TableName.valueOf("customers");
  private static final String EXAMPLE = "io.basaltdb.examples.CustomersByCity";
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-Xmx2g", "-XX:+UseParallelGC", "-XX:+UseTransparentHugePages", "-XX:MetaspaceSize=128m");
  private static final int REGIONS = 8;
  private static final int CITIES = 1000;
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long SPLITS_PER_CORE = 3;

  /** Basalt's commands, and the example as it is. */
  public static final class Own extends JobSuite {
    @Override
    ProcessBuilder tool(
        String command, String stockClass, String classPath, List<String> arguments) {
      ProcessBuilder process =
          Basalt.command(Stream.concat(Stream.of(command), arguments.stream()).toList());
      process.environment().put("BASALT_OPTS", String.join(" ", JVM_OPTIONS));
      return process;
    }

    @Override
    ProcessBuilder example(Path jar, String classPath, List<String> arguments) {
      return tool(
          "jar",
          "",
          classPath,
          Stream.concat(Stream.of(jar.toString(), EXAMPLE), arguments.stream()).toList());
    }

    @Override
    String classPath(String own) {
      return own;
    }

    @Override
    String adapt(String source) {
      return source;
    }
  }

  /** HBase's tools, and the example with only its imports changed. */
  public static final class Stock extends JobSuite {
    @Override
    ProcessBuilder tool(
        String command, String stockClass, String classPath, List<String> arguments) {
      return java(classPath, "org.apache.hadoop.hbase.mapreduce." + stockClass, arguments);
    }

    @Override
    ProcessBuilder example(Path jar, String classPath, List<String> arguments) {
      return java(jar + File.pathSeparator + classPath, EXAMPLE, arguments);
    }

    @Override
    String classPath(String own) {
      return Stream.concat(
              Stream.of(Basalt.home().resolve("bench/target/stock-jobs.jar").toString()),
              Stream.of(own, System.getProperty("java.class.path"))
                  .flatMap(path -> Arrays.stream(path.split(File.pathSeparator)))
                  .filter(
                      entry ->
                          new File(entry)
                              .getName()
                              .matches(
                                  "(hadoop-client-|slf4j-|reload4j|commons-logging|opentelemetry-).*")))
          .collect(Collectors.joining(File.pathSeparator));
    }

    @Override
    String adapt(String source) {
      return source
          .replaceAll("import io\\.basaltdb\\..*;", "")
          .replaceFirst(
              "package .*;",
              "$0"
                  + Stream.of("", "client.", "io.", "mapreduce.", "util.")
                      .map(part -> "import org.apache.hadoop.hbase." + part + "*;")
                      .collect(Collectors.joining()));
    }
  }

  abstract ProcessBuilder tool(
      String command, String stockClass, String classPath, List<String> arguments);

  abstract ProcessBuilder example(Path jar, String classPath, List<String> arguments);

  /** This side's libraries, given those of {@code basalt classpath mapreduce}. */
  abstract String classPath(String own);

  abstract String adapt(String source);

  @Override
  public void run(Job job, Meter meter) throws Exception {
    int rows = rows(job);
    Path directory = Path.of(job.outputDirectory());
    String libraries =
        classPath(
            await(
                    Basalt.command(List.of("classpath", "mapreduce")),
                    directory.resolve("jobs.classpath"))
                .strip());
    Path jar = buildExample(directory, libraries);
    // Neither side is timed on its first use, which reads its jars or archives their classes.
    ChildProcess.start(
            tool("rowcounter", "RowCounter", libraries, List.of("--help")),
            directory.resolve("first-use.log"))
        .awaitExit();
    Path input = directory.resolve("customers.tsv");
    var conf = HBaseConfiguration.create();
    job.clientSettings().forEach(conf::set);
    try (Connection connection = ConnectionFactory.createConnection(conf)) {
      writeInput(input, rows);
      connection
          .getAdmin()
          .createTable(
              TableDescriptorBuilder.newBuilder(TABLE)
                  .setColumnFamily(ColumnFamilyDescriptorBuilder.of("address"))
                  .build(),
              IntStream.range(1, REGIONS)
                  .mapToObj(i -> Rows.key(rows / REGIONS * i))
                  .toArray(byte[][]::new));
      String columns =
          IntStream.range(0, Rows.COLUMNS)
              .mapToObj(i -> ",address:c" + i)
              .collect(
                  Collectors.joining("", "-Dimporttsv.columns=HBASE_ROW_KEY,address:city", ""));
      boolean loaded =
          meter.measureOnce(
              "job/importtsv",
              rows,
              () ->
                  await(
                      tool(
                          "importtsv",
                          "ImportTsv",
                          libraries,
                          arguments(job, columns, TABLE.toString(), input.toString())),
                      directory.resolve("importtsv.log")),
              () -> {
                for (var region : connection.getAdmin().getRegions(TABLE)) {
                  connection.getAdmin().flushRegion(region.getRegionName());
                }
              });
      if (loaded) {
        meter.measureOnce(
            "job/rowcounter",
            rows,
            () ->
                await(
                    tool(
                        "rowcounter",
                        "RowCounter",
                        libraries,
                        arguments(job, TABLE.toString(), "--expectedCount=" + rows)),
                    directory.resolve("rowcounter.log")),
            () -> {});
        meter.measureOnce(
            "job/example",
            rows,
            () -> await(example(jar, libraries, arguments(job)), directory.resolve("example.log")),
            () -> checkSummary(connection, rows));
      }
    } finally {
      Files.deleteIfExists(input);
    }
  }

  private Path buildExample(Path directory, String libraries) throws IOException {
    Path classes = Files.createDirectories(directory.resolve("example"));
    String source =
        Files.readString(
            Basalt.home().resolve("examples/src/main/java/" + EXAMPLE.replace('.', '/') + ".java"));
    Path file = Files.writeString(classes.resolve("CustomersByCity.java"), adapt(source));
    Jvm.tool("javac", "-proc:none", "-cp", libraries, "-d", classes.toString(), file.toString());
    return Jvm.jar(classes, directory.resolve("example.jar"));
  }

  /** The standard row, as text, and a city. */
  private static void writeInput(Path file, int rows) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      for (int row = 0; row < rows; row++) {
        out.write(Rows.key(row));
        out.write(("\tcity" + row % CITIES).getBytes(US_ASCII));
        for (int column = 0; column < Rows.COLUMNS; column++) {
          out.write('\t');
          out.write(Base64.getEncoder().encode(Rows.value(row, column, 0)), 0, Rows.VALUE_BYTES);
        }
        out.write('\n');
      }
    }
  }

  private static void checkSummary(Connection connection, int rows) throws IOException {
    long customers = 0;
    for (Result city :
        connection.getTable(TableName.valueOf(TABLE + "_by_city")).getScanner(new Scan())) {
      customers += Bytes.toLong(city.value());
    }
    expect(rows, customers, "customers");
  }

  private static int rows(Job job) {
    return 2 * job.plan().rows();
  }

  private static List<String> arguments(Job job, String... last) {
    Map<String, String> settings = new HashMap<>(job.clientSettings());
    settings.put("hadoop.tmp.dir", job.outputDirectory() + "/hadoop");
    settings.put(
        "mapreduce.jobtracker.staging.root.dir", job.outputDirectory() + "/hadoop/staging");
    settings.put("mapreduce.local.map.tasks.maximum", Integer.toString(CORES));
    // What Basalt's jobs set for themselves in local mode, HBase's get too.
    settings.put("mapreduce.task.io.sort.mb", "32");
    settings.put("mapreduce.task.io.sort.factor", "64");
    settings.put("io.file.buffer.size", "131072");
    settings.put(
        "mapreduce.input.fileinputformat.split.minsize",
        Long.toString(Rows.liveBytes(rows(job)) / (SPLITS_PER_CORE * CORES)));
    settings.put("mapreduce.client.completion.pollinterval", "20");
    settings.put("mapreduce.client.progressmonitor.pollinterval", "20");
    List<String> arguments = new ArrayList<>();
    settings.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
    arguments.addAll(List.of(last));
    return arguments;
  }

  private static ProcessBuilder java(String classPath, String mainClass, List<String> arguments) {
    return Jvm.command(
        Stream.concat(JVM_OPTIONS.stream(), StockHBase.JVM_OPTIONS.stream()).toList(),
        classPath,
        mainClass,
        arguments);
  }

  private static String await(ProcessBuilder command, Path log) {
    return ChildProcess.start(command, log).awaitSuccess(Duration.ofHours(1));
  }
}
