package io.basaltdb.bench.measure;

import io.basaltdb.bench.measure.Line.AsyncCall;
import io.basaltdb.bench.measure.Line.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The threads of one line. Each makes at least one call, however short the window. */
final class Callers {
  private static final int SIGNIFICANT_DIGITS = 2;

  private final List<Call> calls = new ArrayList<>();
  private final @Nullable Call background;
  private final long intervalNanos;

  Callers(Line line) throws Exception {
    for (int i = 0; i < line.threads(); i++) {
      calls.add(line.setup().prepare());
    }
    background = line.background().isPresent() ? line.background().get().prepare() : null;
    intervalNanos =
        line.offeredPerSecond() == 0 ? 0 : (long) (line.threads() * 1e9 / line.offeredPerSecond());
  }

  /** Returns the calls' times in nanoseconds. */
  Histogram repeat(Duration window) throws Exception {
    long start = System.nanoTime();
    long end = start + window.toNanos();
    List<Callable<Histogram>> threads = new ArrayList<>();
    for (Call call : calls) {
      long offset = intervalNanos * threads.size() / calls.size();
      threads.add(
          call instanceof AsyncCall async
              ? () -> chain(async, end)
              : () -> repeat(call, System.nanoTime() + offset, intervalNanos, end));
    }
    Call untimed = background;
    if (untimed != null) {
      threads.add(() -> repeat(untimed, start, 0, end));
    }
    Histogram all = new Histogram(SIGNIFICANT_DIGITS);
    Meter.inParallel(threads).subList(0, calls.size()).forEach(all::add);
    return all;
  }

  private static Histogram chain(AsyncCall call, long end) throws Exception {
    CompletableFuture<Histogram> done = new CompletableFuture<>();
    continueChain(call, end, new Histogram(SIGNIFICANT_DIGITS), done);
    return done.get();
  }

  private static void continueChain(
      AsyncCall call, long end, Histogram nanos, CompletableFuture<Histogram> done) {
    long began = System.nanoTime();
    var unused =
        call.start(ThreadLocalRandom.current())
            .thenRun(
                () -> {
                  long now = System.nanoTime();
                  nanos.recordValue(now - began);
                  if (now - end < 0) {
                    continueChain(call, end, nanos, done);
                  } else {
                    done.complete(nanos);
                  }
                })
            .exceptionally(
                failure -> {
                  done.completeExceptionally(failure);
                  return null;
                });
  }

  private static Histogram repeat(Call call, long first, long interval, long end) throws Exception {
    Histogram nanos = new Histogram(SIGNIFICANT_DIGITS);
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long due = first;
    long now = System.nanoTime();
    do {
      for (; due - now > 0; now = System.nanoTime()) {
        LockSupport.parkNanos(due - now);
      }
      call.run(random);
      now = System.nanoTime();
      nanos.recordValue(now - due);
      due = interval == 0 ? now : due + interval;
    } while (due - end < 0);
    return nanos;
  }
}
