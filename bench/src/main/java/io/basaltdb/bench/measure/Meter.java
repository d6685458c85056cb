package io.basaltdb.bench.measure;

import io.basaltdb.bench.measure.Outcome.Cost;
import io.basaltdb.bench.measure.Outcome.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * Runs lines against one server and keeps their outcomes. A line is charged for the server's CPU
 * until the server is idle again, so work put off to the background counts.
 *
 * <p>Threads: one, which starts the callers.
 */
public final class Meter {
  private static final int ROUNDS = 3;
  private static final Duration BRIEF_QUIET = Duration.ofMillis(100);
  private static final Duration BRIEF_LIMIT = Duration.ofSeconds(5);
  private static final Duration LONG_QUIET = Duration.ofSeconds(1);
  private static final Duration LONG_LIMIT = Duration.ofSeconds(60);

  /** Longer than Basalt waits, after a table's last write, before it folds the table's rows. */
  private static final Duration REST = Duration.ofSeconds(12);

  /** Work that is done once. */
  public interface Task {
    void run() throws Exception;
  }

  private final Job job;
  private final CpuClock server;
  private final CpuClock client = new CpuClock(ProcessHandle.current().pid());
  private final List<Outcome> outcomes = new ArrayList<>();

  Meter(Job job) {
    this.job = job;
    this.server = new CpuClock(job.serverPid());
  }

  /**
   * Warms up every selected line, so that the JIT has seen them all before any counts. Then
   * measures each in three rounds that share the window, and keeps the median of each figure.
   */
  public void measure(List<Line> lines, Duration warmUp, Duration window) {
    List<Line> sound = new ArrayList<>();
    for (Line line : lines) {
      if (job.plan().selects(line.name())
          && attempt(line.name(), () -> new Callers(line).repeat(warmUp))) {
        sound.add(line);
      }
    }
    for (Line line : sound) {
      attempt(
          line.name(),
          () -> {
            var callers = new Callers(line);
            server.awaitIdle(BRIEF_QUIET, BRIEF_LIMIT);
            profiled(line.name(), () -> record(medianCost(line, callers, window)));
          });
    }
  }

  /** Measures the line, if selected, after a warm-up as long as the window. */
  public void measure(Line line, Duration window) {
    measure(List.of(line), window, window);
  }

  private Cost medianCost(Line line, Callers callers, Duration window) throws Exception {
    List<Cost> rounds = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      Interval interval = new Interval(line.name());
      Histogram nanos = callers.repeat(window.dividedBy(ROUNDS));
      interval.callsEnded();
      server.awaitIdle(BRIEF_QUIET, BRIEF_LIMIT);
      rounds.add(
          interval.cost(
              nanos.getTotalCount(),
              nanos.getValueAtPercentile(99) / 1e3,
              nanos.getValueAtPercentile(99.9) / 1e3));
    }
    return new Cost(
        line.name(),
        median(rounds, Cost::perSecond),
        median(rounds, Cost::p99Micros),
        median(rounds, Cost::p999Micros),
        median(rounds, Cost::serverMicros),
        median(rounds, Cost::clientMicros));
  }

  private static double median(List<Cost> rounds, ToDoubleFunction<Cost> figure) {
    return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
  }

  /**
   * Measures work on {@code units} rows. The server's CPU also covers {@code afterwards}.
   *
   * @return whether the work succeeded
   */
  public boolean measureOnce(String name, long units, Task work, Task afterwards) {
    return measureOnce(
        name,
        () -> {
          work.run();
          return units;
        },
        afterwards);
  }

  /** The same for work that returns how many rows it did. */
  public boolean measureOnce(String name, Callable<Long> work, Task afterwards) {
    return attempt(
        name,
        () ->
            profiled(
                name,
                () -> {
                  Interval interval = new Interval(name);
                  long units = work.call();
                  interval.callsEnded();
                  afterwards.run();
                  settle();
                  record(interval.cost(units, Double.NaN, Double.NaN));
                }));
  }

  private void profiled(String line, Task task) throws Exception {
    Profiler.start(job);
    try {
      task.run();
    } finally {
      Profiler.stop(job, line);
    }
  }

  /** Returns the line's rate on HBase, or on this server if HBase has not had its turn. */
  public Optional<Double> referenceRate(String line) {
    return Stream.concat(job.reference().stream(), outcomes.stream())
        .filter(outcome -> outcome instanceof Cost && outcome.line().equals(line))
        .map(outcome -> ((Cost) outcome).perSecond())
        .findFirst();
  }

  /** Waits for flushes and compactions to end. */
  public void settle() throws InterruptedException {
    server.awaitIdle(LONG_QUIET, LONG_LIMIT);
  }

  /** Lets work that earlier writes have left for a quiet time pass, so that no other line pays. */
  public void rest() throws InterruptedException {
    Thread.sleep(REST.toMillis());
    settle();
  }

  public void record(Outcome outcome) {
    outcomes.add(outcome);
    System.err.println(outcome);
  }

  List<Outcome> outcomes() {
    return List.copyOf(outcomes);
  }

  /** Runs the tasks side by side and returns their results, or throws the first failure. */
  public static <T> List<T> inParallel(List<Callable<T>> tasks) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(tasks.size());
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : threads.invokeAll(tasks)) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      threads.shutdown();
    }
  }

  boolean attempt(String name, Task task) {
    try {
      task.run();
      return true;
    } catch (Exception e) {
      e.printStackTrace();
      record(new Failure(name, e.toString().lines().findFirst().orElse("")));
      return false;
    }
  }

  /** The clocks over one measurement. */
  private final class Interval {
    private final String line;
    private final long serverBegan;
    private final long clientBegan;
    private final long began;
    private long clientNanos;
    private long wallNanos;

    Interval(String line) {
      this.line = line;
      serverBegan = server.nanos();
      clientBegan = client.nanos();
      began = System.nanoTime();
    }

    void callsEnded() {
      wallNanos = System.nanoTime() - began;
      clientNanos = client.nanos() - clientBegan;
    }

    Cost cost(long calls, double p99Micros, double p999Micros) {
      long serverNanos = server.nanos() - serverBegan;
      return new Cost(
          line,
          calls * 1e9 / wallNanos,
          p99Micros,
          p999Micros,
          serverNanos / 1e3 / calls,
          clientNanos / 1e3 / calls);
    }
  }
}
