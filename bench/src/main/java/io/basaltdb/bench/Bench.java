package io.basaltdb.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Outcome;
import io.basaltdb.bench.measure.Plan;
import io.basaltdb.bench.stock.OverwriteSuite;
import io.basaltdb.bench.stock.StockSuite;
import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import io.basaltdb.testkit.Directories;
import io.basaltdb.testkit.Server;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command: starts each server in turn, has the suites run on it, and prints the report. */
@Command(
    name = "bench/run",
    sortOptions = false,
    showDefaultValues = true,
    description = {
      "Runs the same work on stock HBase and on Basalt, and prints Markdown tables.",
      "Exits with 1 if a call failed or gave a wrong answer."
    })
public final class Bench implements Callable<Integer> {
  private static final int QUICK_ROWS = 100_000;
  private static final double QUICK_SECONDS = 4;

  @Parameters(
      paramLabel = "LINE",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "Run only the lines whose names begin so, as in point/get or filter. The groups: "
              + "load, point, client, ycsb, cell, write, scan, rpc, filter, comparator, family, large, admin, overwrite.")
  private List<String> prefixes = new ArrayList<>();

  @Option(names = "--only", paramLabel = "SERVER", description = "Run hbase or basalt alone.")
  private @Nullable Contender only;

  @Option(
      names = "--quick",
      description = "Basalt alone, 100,000 rows and 4 seconds: for profiling.")
  private boolean quick;

  @Option(names = "--rows", description = "Rows in the main table, and cells in the largest rows.")
  private int rows = 1_000_000;

  @Option(
      names = "--seconds",
      description = "Warm-up, then measuring time, of a point line. A YCSB workload gets a third.")
  private double seconds = 12;

  @Option(names = "--feature-seconds", description = "The same for a feature's line.")
  private double featureSeconds = 2;

  @Option(names = "--memory-mib", description = "Memory for each server.")
  private int memoryMib = 8192;

  @Option(names = "--overwrite-hbase", description = "Run the slow overwrite lines on HBase too.")
  private boolean overwriteHbase;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Take HBase's figures from the hbase.outcomes of an earlier run.")
  private @Nullable Path baseline;

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "A setting for the servers.")
  private Map<String, String> settings = new HashMap<>();

  @Option(
      names = "--profiler",
      paramLabel = "LIBRARY",
      description = "Write each line's server stacks with this libasyncProfiler.so.")
  private @Nullable Path profiler;

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Where a new directory takes the data, logs and profiles. Needs 5 GB.")
  private Path work = Basalt.home().resolve("bench/target/runs");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (rows < 1000) {
      System.err.println("--rows must be at least 1000");
      return CommandLine.ExitCode.USAGE;
    }
    Plan plan =
        new Plan(
            List.copyOf(prefixes),
            quick ? QUICK_ROWS : rows,
            duration(quick ? QUICK_SECONDS : seconds),
            duration(featureSeconds));
    Path directory =
        Files.createTempDirectory(Files.createDirectories(work.toAbsolutePath()), "run-");
    System.err.println("Logs, with each line's figures as they come, are under " + directory);

    List<Outcome> hbase = List.of();
    if (baseline != null) {
      hbase = Driver.load(baseline);
    } else if (!quick && only != Contender.BASALT) {
      hbase = run(Contender.HBASE, plan, directory);
    }
    List<Outcome> basalt =
        only == Contender.HBASE ? List.of() : run(Contender.BASALT, plan, directory);
    if (hbase.isEmpty() && basalt.isEmpty()) {
      System.err.println("No line's name begins with any of " + prefixes);
      return CommandLine.ExitCode.USAGE;
    }
    var report = new Report(hbase, basalt);
    System.out.writeBytes(report.markdown().getBytes(UTF_8));
    System.out.flush();
    return report.hasFailures() ? 1 : 0;
  }

  private List<Outcome> run(Contender contender, Plan plan, Path parent) throws Exception {
    String name = contender.name().toLowerCase(Locale.ROOT);
    String stockClassPath = System.getProperty("java.class.path");
    List<Outcome> outcomes = new ArrayList<>();
    if (prefixes.isEmpty() || !prefixes.stream().allMatch(p -> p.startsWith("overwrite"))) {
      onFreshServer(
          contender,
          plan,
          parent.resolve(name),
          job -> {
            outcomes.addAll(Driver.run(StockSuite.class, stockClassPath, job));
            if (contender == Contender.BASALT && plan.selectsFrom("client")) {
              outcomes.addAll(Driver.run(OwnClientSuite.class, ownClientClassPath(parent), job));
            }
          });
    }
    if (plan.selectsFrom("overwrite") && (contender == Contender.BASALT || overwriteHbase)) {
      onFreshServer(
          contender,
          plan,
          parent.resolve(name + "-overwrite"),
          job -> outcomes.addAll(Driver.run(OverwriteSuite.class, stockClassPath, job)));
    }
    Driver.save(parent.resolve(name + ".outcomes"), outcomes);
    return outcomes;
  }

  private interface Work {
    void run(Job job) throws Exception;
  }

  private void onFreshServer(Contender contender, Plan plan, Path directory, Work suites)
      throws Exception {
    Server server = contender.server(directory, memoryMib).setAll(settings);
    try (server) {
      server.start();
      suites.run(
          new Job(
              plan,
              server.clientSettings(),
              server.process().pid(),
              server.masterPort(),
              server.dataDirectory().toString(),
              directory.toString(),
              profiler == null ? null : profiler.toAbsolutePath().toString()));
    } finally {
      Directories.delete(server.dataDirectory());
    }
  }

  /** Returns what Basalt gives its client's users, plus the measuring code. */
  private static String ownClientClassPath(Path directory) throws URISyntaxException {
    var command = Basalt.command(List.of("classpath", "client"));
    List<String> entries = new ArrayList<>();
    entries.add(
        ChildProcess.start(command, directory.resolve("client.classpath"))
            .awaitSuccess(ChildProcess.PATIENCE)
            .strip());
    for (Class<?> needed : List.of(Bench.class, Server.class, Histogram.class)) {
      CodeSource source = needed.getProtectionDomain().getCodeSource();
      entries.add(Path.of(source.getLocation().toURI()).toString());
    }
    return String.join(File.pathSeparator, entries);
  }

  private static Duration duration(double seconds) {
    return Duration.ofMillis(Math.round(seconds * 1000));
  }
}
