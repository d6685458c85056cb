package io.basaltdb.bench.measure;

import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import io.basaltdb.testkit.Jvm;
import io.basaltdb.testkit.StockHBase;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a suite in a client JVM of its own, so that neither server meets a client that the other has
 * warmed, and so that the two clients' libraries never share a class path.
 */
public final class Driver {
  private static final Duration LIMIT = Duration.ofHours(12);
  private static final List<String> JVM_OPTIONS =
      List.of("-Xms2g", "-Xmx2g", "-XX:+UseParallelGC", CpuClock.JVM_OPTION);

  /** Lines to run. An implementation is public and has a constructor without arguments. */
  public interface Suite {
    void run(Job job, Meter meter) throws Exception;
  }

  private Driver() {}

  public static List<Outcome> run(Class<? extends Suite> suite, String classPath, Job job)
      throws IOException {
    Path directory = Path.of(job.outputDirectory());
    Path exchange = Files.createTempFile(directory, "job", ".ser");
    try {
      write(exchange, job);
      List<String> options = new ArrayList<>(JVM_OPTIONS);
      options.addAll(StockHBase.JVM_OPTIONS);
      options.add("-Dbasalt.home=" + Basalt.home());
      List<String> arguments = List.of(suite.getName(), exchange.toString());
      var command = Jvm.command(options, classPath, Driver.class.getName(), arguments);
      ChildProcess.start(command, directory.resolve(suite.getSimpleName() + ".log"))
          .awaitSuccess(LIMIT);
      return load(exchange);
    } finally {
      Files.delete(exchange);
    }
  }

  public static void save(Path file, List<Outcome> outcomes) throws IOException {
    write(file, outcomes.toArray(Outcome[]::new));
  }

  public static List<Outcome> load(Path file) throws IOException {
    return List.of(read(file, Outcome[].class));
  }

  /** Takes a suite's class name and a file, whose job it replaces with the outcomes. */
  public static void main(String[] arguments) {
    int status = 0;
    try {
      Path exchange = Path.of(arguments[1]);
      Job job = read(exchange, Job.class);
      Meter meter = new Meter(job);
      Class<? extends Suite> suite = Class.forName(arguments[0]).asSubclass(Suite.class);
      meter.attempt(
          "suite/" + suite.getSimpleName(),
          () -> suite.getConstructor().newInstance().run(job, meter));
      save(exchange, meter.outcomes());
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      status = 1;
    }
    System.exit(status); // The stock client leaves threads that would keep the JVM alive.
  }

  private static void write(Path file, Object value) throws IOException {
    try (var out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(value);
    }
  }

  private static <T> T read(Path file, Class<T> type) throws IOException {
    try (var in = new ObjectInputStream(Files.newInputStream(file))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(file + " is from another version of the benchmark", e);
    }
  }
}
