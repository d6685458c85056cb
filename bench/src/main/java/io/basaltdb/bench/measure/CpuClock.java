package io.basaltdb.bench.measure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads the user and system CPU time of a JVM, its garbage collector and native threads included.
 *
 * <p>On Linux the JIT compiler's threads are left out: they are a cost of starting, not of a call,
 * and would swamp a short window. The JVM must run with {@link #JVM_OPTION}, which keeps them.
 */
public final class CpuClock {
  public static final String JVM_OPTION = "-XX:-UseDynamicNumberOfCompilerThreads";

  private static final long NANOS_PER_TICK = 10_000_000;
  private static final int USER_TICKS_FIELD = 11;
  private static final Duration IDLE_SAMPLE = Duration.ofMillis(100);

  private final ProcessHandle process;
  private final List<Path> compilerStats;

  CpuClock(long pid) {
    process = ProcessHandle.of(pid).orElseThrow();
    compilerStats = findCompilers(Path.of("/proc", Long.toString(pid), "task"));
  }

  long nanos() {
    long total =
        process
            .info()
            .totalCpuDuration()
            .orElseThrow(() -> new IllegalStateException("Process " + process + " has ended"))
            .toNanos();
    return total - compilerStats.stream().mapToLong(CpuClock::threadNanos).sum();
  }

  /** Waits until the process has used at most a tenth of a core for {@code quiet}. */
  void awaitIdle(Duration quiet, Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    Duration idle = Duration.ZERO;
    while (idle.compareTo(quiet) < 0 && System.nanoTime() - deadline < 0) {
      long before = nanos();
      Thread.sleep(IDLE_SAMPLE.toMillis());
      boolean busy = nanos() - before > IDLE_SAMPLE.toNanos() / 10;
      idle = busy ? Duration.ZERO : idle.plus(IDLE_SAMPLE);
    }
  }

  private static List<Path> findCompilers(Path tasks) {
    if (!Files.isDirectory(tasks)) {
      return List.of();
    }
    try (Stream<Path> threads = Files.list(tasks)) {
      return threads.map(thread -> thread.resolve("stat")).filter(CpuClock::isCompiler).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isCompiler(Path stat) {
    try {
      return Files.readString(stat).contains(" CompilerThre)");
    } catch (IOException threadEnded) {
      return false;
    }
  }

  private static long threadNanos(Path stat) {
    try {
      String text = Files.readString(stat);
      String[] fields = text.substring(text.lastIndexOf(')') + 2).split(" ", -1);
      long ticks =
          Long.parseLong(fields[USER_TICKS_FIELD]) + Long.parseLong(fields[USER_TICKS_FIELD + 1]);
      return ticks * NANOS_PER_TICK;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
