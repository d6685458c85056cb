package io.basaltdb.regionserver.region;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.CellView;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.store.Edit;
import io.basaltdb.store.Moments;
import io.basaltdb.store.ReadMode;
import io.basaltdb.store.RegionStore;
import io.basaltdb.store.WouldBlockException;
import io.basaltdb.wal.RegionLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Puts a region's writes in their one order: resolves, stamps and stages each.
 *
 * <p>Threads: any. This object's lock is never held across I/O. A write that has to wait, for the
 * disk or for the next millisecond, takes its row with it: later writes to that row line up behind
 * it, and the other rows go on. That line is the only row lock, and no thread waits in it.
 */
final class Sequencer {
  private static final long TICK_RETRY_MICROS = 300;

  private record Waiter(RowWrite write, WriteCall call) {}

  private final RegionStore store;
  private final RegionServices services;
  private final WriteChecks checks;
  private final RegionClock clock;
  private final TickGuard ticks;
  private final PendingRows pending = new PendingRows();
  private final Applier applier;
  private final Stager stager;

  /** For each row that is held up, its writes in order. The first is the one that is waiting. */
  private final Map<ByteBuffer, Queue<Waiter>> lines = new HashMap<>();

  private boolean stopped;

  Sequencer(RegionStore store, RegionLog log, RegionServices services, WriteChecks checks) {
    this.store = store;
    this.services = services;
    this.checks = checks;
    clock = new RegionClock(store.moment(), store::wallClockMillis);
    ticks = new TickGuard(store.schema());
    applier = new Applier(store, services);
    stager = new Stager(log, applier, pending, store.position().counter());
    log.listen(applier);
  }

  /** Takes writes that have passed the checks. Each is finished once, after a {@link #commit}. */
  synchronized void submit(List<RowWrite> writes, WriteCall call) {
    clock.advance();
    for (RowWrite write : writes) {
      Queue<Waiter> line = lines.isEmpty() ? null : lines.get(ByteBuffer.wrap(write.row()));
      if (line != null) {
        line.add(new Waiter(write, call));
      } else if (!attempt(write, call)) {
        lines.put(ByteBuffer.wrap(write.row()), new ArrayDeque<>(List.of(new Waiter(write, call))));
      }
    }
  }

  /**
   * Stages an edit that the caller makes from a fresh moment, outside the order of any row.
   *
   * @param write its mutations, which may be of any rows or none, and its outcome
   * @return false if it has to be offered again in the next millisecond
   */
  synchronized boolean submitEdit(RowWrite write, LongFunction<Edit> maker, WriteCall call) {
    clock.advance();
    write.failure = refusal();
    if (write.failure != null) {
      stager.stageAnswer(write, call);
    } else if (ticks.mustWait(write.mutations, call, clock.millis())) {
      return false;
    } else {
      ticks.note(write.mutations, call, clock.millis());
      stager.stage(maker.apply(clock.nextMoment()), null, write, call);
    }
    return true;
  }

  /** Refuses all later writes, and finishes this empty one after all the earlier ones. */
  synchronized void stop(RowWrite last, WriteCall call) {
    stopped = true;
    stager.stageAnswer(last, call);
  }

  void commit() {
    stager.commit();
  }

  /** See {@link Applier#catchUp}. It takes no lock. */
  void catchUp(byte @Nullable [] row, ReadMode mode) throws IOException {
    applier.catchUp(row, mode);
  }

  void catchUpFully() throws IOException {
    applier.catchUpFully();
  }

  /** Stages a write, or returns false having arranged for its line to be resumed. */
  private boolean attempt(RowWrite write, WriteCall call) {
    try {
      write.failure = refusal();
      if (write.failure != null) {
        stager.stageAnswer(write, call);
      } else if (ticks.mustWait(write.mutations, call, clock.millis())) {
        waitForTick(write.row());
        return false;
      } else if (!write.readsRow) {
        stamp(write, cellsOf(write), call);
      } else {
        return attemptReading(write, call);
      }
    } catch (IOException | RuntimeException e) {
      write.failure = asFailure(e);
      stager.stageAnswer(write, call);
    }
    return true;
  }

  private boolean attemptReading(RowWrite write, WriteCall call) throws IOException {
    byte[] row = write.row();
    List<Edit> edits = pending.of(row);
    long nowMillis = clock.millis();
    try {
      PendingView cached = new PendingView(store, row, edits, ReadMode.CACHED);
      stage(write, new Resolution(write, cached, checks, nowMillis), call);
      return true;
    } catch (WouldBlockException e) {
      PendingView view = new PendingView(store, row, edits, ReadMode.BLOCKING);
      services.pool().execute(() -> resolveInPool(write, view, nowMillis));
      return false;
    }
  }

  private void resolveInPool(RowWrite write, PendingView view, long nowMillis) {
    Resolution resolution = null;
    try {
      resolution = new Resolution(write, view, checks, nowMillis);
    } catch (IOException | RuntimeException e) {
      write.failure = asFailure(e);
    }
    resume(write.row(), resolution);
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // A failure is kept in the write that it belongs to.
  private void waitForTick(byte[] row) {
    services.timer().schedule(() -> resume(row, null), TICK_RETRY_MICROS, TimeUnit.MICROSECONDS);
  }

  /** Moves a row's line on. Its first write may come with the outcome of reading the row. */
  private void resume(byte[] row, @Nullable Resolution resolved) {
    synchronized (this) {
      clock.advance();
      ByteBuffer key = ByteBuffer.wrap(row);
      Queue<Waiter> line = lines.remove(key);
      for (Resolution resolution = resolved; line != null && !line.isEmpty(); resolution = null) {
        if (!proceed(line.element(), resolution)) {
          lines.put(key, line);
          break;
        }
        line.remove();
      }
    }
    commit();
  }

  private boolean proceed(Waiter waiter, @Nullable Resolution resolution) {
    RowWrite write = waiter.write();
    if (write.failure == null) {
      write.failure =
          write.isOverdue()
              ? new CallException(
                  ErrorKind.REGION_TOO_BUSY, "The write timed out behind others to its row")
              : refusal();
    }
    if (write.failure != null) {
      stager.stageAnswer(write, waiter.call());
    } else if (resolution != null) {
      stage(write, resolution, waiter.call());
    } else {
      return attempt(write, waiter.call());
    }
    return true;
  }

  private void stage(RowWrite write, Resolution resolution, WriteCall call) {
    write.results = resolution.results;
    if (resolution.cells.isEmpty()) {
      write.processed = resolution.processed;
      stager.stageAnswer(write, call);
    } else {
      stamp(write, resolution.cells, call);
    }
  }

  private void stamp(RowWrite write, List<CellView> cells, WriteCall call) {
    Edit edit = new Edit(clock.nextMoment());
    long millis = Moments.millis(edit.moment());
    store.addTo(edit, write.row(), cells);
    for (CellView result : write.results) {
      result.timestamp = result.timestamp == CellView.LATEST_TIMESTAMP ? millis : result.timestamp;
    }
    if (write.nonce != null) {
      edit.remember(write.nonce, write.results);
    }
    write.processed = true;
    ticks.note(write.mutations, call, millis);
    stager.stage(edit, write.row(), write, call);
  }

  private @Nullable IOException refusal() {
    return stopped
        ? new CallException(ErrorKind.NOT_SERVING_REGION, "Region " + store.info() + " is closing")
        : applier.failure();
  }

  private static List<CellView> cellsOf(RowWrite write) {
    if (write.mutations.size() == 1) {
      return write.mutations.get(0).cells;
    }
    List<CellView> cells = new ArrayList<>();
    write.mutations.forEach(mutation -> cells.addAll(mutation.cells));
    return cells;
  }

  private static IOException asFailure(Exception e) {
    if (e instanceof RejectedExecutionException) {
      return new CallException(
          ErrorKind.REGION_TOO_BUSY, "The server has too much work waiting", e);
    }
    return e instanceof IOException failure
        ? failure
        : new CallException(ErrorKind.DO_NOT_RETRY, "The write failed: " + e, e);
  }
}
