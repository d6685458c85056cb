package io.basaltdb.bench.measure;

import io.basaltdb.bench.measure.Line.Call;
import io.basaltdb.bench.measure.Outcome.Cost;
import io.basaltdb.bench.measure.Outcome.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.HdrHistogram.Histogram;

/**
 * Runs lines against one server and keeps their outcomes. A line is charged for the server's CPU
 * until the server is idle again, so work put off to the background counts.
 *
 * <p>Threads: one, which starts the callers.
 */
public final class Meter {
  private static final Duration BRIEF_QUIET = Duration.ofMillis(100);
  private static final Duration BRIEF_LIMIT = Duration.ofSeconds(5);
  private static final Duration LONG_QUIET = Duration.ofSeconds(1);
  private static final Duration LONG_LIMIT = Duration.ofSeconds(60);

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

  /** Warms up every line, then measures each, so the JIT has seen them all before any counts. */
  public void measure(List<Line> lines, Duration warmUp, Duration window) {
    List<Line> sound = new ArrayList<>();
    for (Line line : lines) {
      if (attempt(line.name(), () -> repeat(prepare(line), warmUp))) {
        sound.add(line);
      }
    }
    for (Line line : sound) {
      attempt(line.name(), () -> record(measure(line, window)));
    }
  }

  private Cost measure(Line line, Duration window) throws Exception {
    List<Call> calls = prepare(line);
    server.awaitIdle(BRIEF_QUIET, BRIEF_LIMIT);
    Interval interval = new Interval(line.name());
    Histogram nanos = repeat(calls, window);
    interval.callsEnded();
    server.awaitIdle(BRIEF_QUIET, BRIEF_LIMIT);
    return interval.cost(nanos.getTotalCount(), nanos.getValueAtPercentile(99) / 1e3);
  }

  /**
   * Measures work on {@code units} rows. The server's CPU also covers {@code afterwards}.
   *
   * @return whether the work succeeded
   */
  public boolean measureOnce(String name, long units, Task work, Task afterwards) {
    return attempt(
        name,
        () -> {
          Interval interval = new Interval(name);
          work.run();
          interval.callsEnded();
          afterwards.run();
          settle();
          record(interval.cost(units, Double.NaN));
        });
  }

  /** Waits for flushes and compactions to end. */
  public void settle() throws InterruptedException {
    server.awaitIdle(LONG_QUIET, LONG_LIMIT);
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

  private boolean attempt(String name, Task task) {
    try {
      task.run();
      return true;
    } catch (Exception e) {
      record(new Failure(name, e.toString().lines().findFirst().orElse("")));
      return false;
    }
  }

  private static List<Call> prepare(Line line) throws Exception {
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < line.threads(); i++) {
      calls.add(line.setup().prepare());
    }
    return calls;
  }

  private static Histogram repeat(List<Call> calls, Duration window) throws Exception {
    long deadline = System.nanoTime() + window.toNanos();
    Histogram all = new Histogram(2);
    inParallel(calls.stream().<Callable<Histogram>>map(c -> () -> repeat(c, deadline)).toList())
        .forEach(all::add);
    return all;
  }

  private static Histogram repeat(Call call, long deadline) throws Exception {
    Histogram nanos = new Histogram(2);
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long now = System.nanoTime();
    do {
      long began = now;
      call.run(random);
      now = System.nanoTime();
      nanos.recordValue(now - began);
    } while (now - deadline < 0);
    return nanos;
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
      Profiler.start(job);
      serverBegan = server.nanos();
      clientBegan = client.nanos();
      began = System.nanoTime();
    }

    void callsEnded() {
      wallNanos = System.nanoTime() - began;
      clientNanos = client.nanos() - clientBegan;
    }

    Cost cost(long calls, double p99Micros) {
      long serverNanos = server.nanos() - serverBegan;
      Profiler.stop(job, line);
      return new Cost(
          line,
          calls * 1e9 / wallNanos,
          p99Micros,
          serverNanos / 1e3 / calls,
          clientNanos / 1e3 / calls);
    }
  }
}
