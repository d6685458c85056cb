package io.basaltdb.bench;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Outcome;
import io.basaltdb.bench.measure.Outcome.Amount;
import io.basaltdb.bench.measure.Outcome.Failure;
import io.basaltdb.bench.measure.Plan;
import io.basaltdb.bench.measure.Rows;
import io.basaltdb.bench.stock.HdfsSuite;
import io.basaltdb.bench.stock.OverwriteSuite;
import io.basaltdb.bench.stock.SmallCacheSuite;
import io.basaltdb.bench.stock.StockSuite;
import io.basaltdb.bench.stock.SustainedSuite;
import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import io.basaltdb.testkit.Directories;
import io.basaltdb.testkit.Hdfs;
import io.basaltdb.testkit.Server;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import site.ycsb.DB;

/** One contender's part of a run. Each stage gets a fresh server, whose data goes afterwards. */
final class Turn {
  private static final int DATA_PER_CACHE = 5;
  private static final int STARTS = 3;
  private static final String STOCK_CLASS_PATH = System.getProperty("java.class.path");

  /** What both turns share. */
  record Setup(
      Plan plan,
      Path directory,
      int memoryMib,
      Map<String, String> settings,
      @Nullable Path profiler) {}

  private final Contender contender;
  private final Setup setup;
  private final Plan plan;
  private final List<Outcome> reference;
  private final List<Outcome> outcomes = new ArrayList<>();

  /** See {@link Job} for {@code reference}, which may still grow. */
  Turn(Contender contender, Setup setup, List<Outcome> reference) {
    this.contender = contender;
    this.setup = setup;
    this.plan = setup.plan();
    this.reference = reference;
  }

  /** Returns a view that grows with each stage. */
  List<Outcome> outcomes() {
    return Collections.unmodifiableList(outcomes);
  }

  void run(Stage stage) throws IOException {
    Path directory = setup.directory().resolve(contender.label() + "-" + stage.label());
    Server server = contender.server(directory, setup.memoryMib()).setAll(setup.settings());
    try (server) {
      switch (stage) {
        case START -> timeStarts(server);
        case MAIN -> runMain(server.start());
        case OVERWRITE -> drive(OverwriteSuite.class, STOCK_CLASS_PATH, server.start());
        case HDFS -> runOnHdfs(server);
        case JOB ->
            drive(
                contender == Contender.BASALT ? JobSuite.Own.class : JobSuite.Stock.class,
                STOCK_CLASS_PATH,
                server.start());
      }
    } catch (IllegalStateException | URISyntaxException e) {
      e.printStackTrace();
      outcomes.add(
          new Failure("stage/" + stage.label(), e.toString().lines().findFirst().orElse("")));
    } finally {
      Directories.delete(server.dataDirectory());
    }
    Driver.save(contender.outcomesFile(setup.directory()), outcomes);
  }

  private void timeStarts(Server server) {
    long[] nanos = new long[STARTS];
    for (int i = 0; i < STARTS; i++) {
      long began = System.nanoTime();
      server.start();
      nanos[i] = System.nanoTime() - began;
      server.kill();
      Directories.delete(server.dataDirectory());
    }
    Arrays.sort(nanos);
    outcomes.add(Amount.ofNanos("start/ready", nanos[STARTS / 2]));
  }

  private void runMain(Server server) throws IOException, URISyntaxException {
    drive(StockSuite.class, STOCK_CLASS_PATH, server);
    if (contender == Contender.BASALT
        && plan.selectsFrom("client", "client-crowd", "client-async", "client-ycsb")) {
      drive(OwnClientSuite.class, ownClientClassPath(), server);
    }
    if (plan.selectsFrom("sustained")) {
      drive(SustainedSuite.class, STOCK_CLASS_PATH, server);
    }
    if (plan.selectsFrom("footprint")) {
      recordPeakMemory(server);
    }
    if (plan.selectsFrom("small-cache")) {
      server.stop();
      contender.limitBlockCache(
          server, Rows.liveBytes(plan.rows()) / DATA_PER_CACHE, setup.memoryMib());
      drive(SmallCacheSuite.class, STOCK_CLASS_PATH, server.start());
    }
  }

  private void runOnHdfs(Server server) throws IOException {
    Hdfs hdfs = new Hdfs(server.directory().resolve("hdfs"));
    try (hdfs) {
      hdfs.server().jvmOptions(List.of("-Xmx2g", "-XX:+UseParallelGC")).start();
      contender.flushLogWithoutForcing(server.set("hbase.rootdir", hdfs.uri("/root")));
      drive(HdfsSuite.class, STOCK_CLASS_PATH, server.start());
    } finally {
      Directories.delete(hdfs.server().dataDirectory());
    }
  }

  private void recordPeakMemory(Server server) throws IOException {
    Path status = Path.of("/proc", Long.toString(server.process().pid()), "status");
    if (Files.exists(status)) {
      outcomes.add(Amount.ofBytes("footprint/memory-given", (long) setup.memoryMib() << 20));
      Files.readAllLines(status).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .map(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .forEach(kib -> outcomes.add(Amount.ofBytes("footprint/peak-resident", kib << 10)));
    }
  }

  private void drive(Class<? extends Driver.Suite> suite, String classPath, Server server)
      throws IOException {
    Path profiler = setup.profiler();
    Job job =
        new Job(
            plan,
            List.copyOf(reference),
            server.clientSettings(),
            server.process().pid(),
            server.masterPort(),
            server.dataDirectory().toString(),
            server.directory().toString(),
            profiler == null ? null : profiler.toAbsolutePath().toString());
    outcomes.addAll(Driver.run(suite, classPath, job));
  }

  /** Returns what Basalt gives its client's users, plus the measuring code. */
  private String ownClientClassPath() throws URISyntaxException {
    var command = Basalt.command(List.of("classpath", "client"));
    List<String> entries = new ArrayList<>();
    entries.add(
        ChildProcess.start(command, setup.directory().resolve("client.classpath"))
            .awaitSuccess(ChildProcess.PATIENCE)
            .strip());
    for (Class<?> needed : List.of(Turn.class, Server.class, Histogram.class, DB.class)) {
      entries.add(
          Path.of(needed.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    return String.join(File.pathSeparator, entries);
  }
}
