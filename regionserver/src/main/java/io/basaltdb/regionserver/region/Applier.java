package io.basaltdb.regionserver.region;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.store.Edit;
import io.basaltdb.store.LogPosition;
import io.basaltdb.store.ReadMode;
import io.basaltdb.store.RegionStore;
import io.basaltdb.wal.RegionLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Applies staged writes to the store in log order, a group at a time, and answers them.
 *
 * <p>Invariant: a forced write is applied only once it is on disk, and nothing overtakes it. So a
 * reader never sees what a crash could take back.
 *
 * <p>A small group that a force has just made durable is answered first, and applied while the next
 * one waits for the disk. Invariant: until it is applied it stands in {@link #answered}, and no
 * read that it would change gets past {@link #catchUp}.
 *
 * <p>Threads: whoever finds work and nobody at it does it, mostly an event loop. Work that is large
 * or would wait moves to the pool.
 */
final class Applier implements RegionLog.Listener {
  private static final int INLINE_BYTES = 64 << 10;
  private static final int INLINE_GROUPS = 4;
  private static final int GROUP_BYTES = 1 << 20;

  private final RegionStore store;
  private final RegionServices services;
  private final long epoch;
  private final Queue<StagedWrite> queue = new ConcurrentLinkedQueue<>();

  /** Requests to look at the queue. Whoever raises it from zero owns the group below. */
  private final AtomicInteger requests = new AtomicInteger();

  /** The owner has let go of an answered group. Whoever clears this owns it instead. */
  private final AtomicBoolean handedOver = new AtomicBoolean();

  private final Runnable takeOver = this::takeOver;
  private volatile @Nullable AnsweredEdits answered;

  private final List<StagedWrite> group = new ArrayList<>();
  private final List<Edit> edits = new ArrayList<>();
  private long groupBytes;
  private volatile long durableCounter;
  private volatile @Nullable IOException failure;

  Applier(RegionStore store, RegionServices services) {
    this.store = store;
    this.services = services;
    epoch = store.position().epoch();
    durableCounter = store.position().counter();
  }

  /** Queues a write. Under the sequencer's lock, before its record goes to the log. */
  void add(StagedWrite write) {
    queue.add(write);
  }

  /** Why no write can succeed any more, if so. */
  @Nullable IOException failure() {
    return failure;
  }

  @Override
  public void durable(long counter) {
    durableCounter = counter;
    if (requests.getAndIncrement() != 0) {
      takeOver();
    } else if (fillGroup() && mayAnswerFirst()) {
      answerFirst();
    } else {
      work(false);
    }
  }

  @Override
  public void failed(IOException cause) {
    stop(cause);
    poke();
  }

  /** Has the writes that are ready applied. It does not wait for the disk. */
  void poke() {
    if (requests.getAndIncrement() == 0) {
      work(false);
    } else {
      takeOver();
    }
  }

  /** Returns once the store has every acknowledged write to this row, or to any if it is null. */
  void catchUp(byte @Nullable [] row, ReadMode mode) throws IOException {
    AnsweredEdits ahead = answered;
    if (ahead != null && (row == null || ahead.change(row))) {
      takeOver();
      ahead.awaitBriefly(mode);
    }
  }

  /** The same for all rows, however long it takes. */
  void catchUpFully() throws IOException {
    AnsweredEdits ahead = answered;
    if (ahead != null) {
      takeOver();
      ahead.await();
    }
  }

  private boolean mayAnswerFirst() {
    for (int i = 0; i < group.size(); i++) {
      if (group.get(i).awaitsStore()) {
        return false;
      }
    }
    return groupBytes <= INLINE_BYTES && failure == null;
  }

  private void answerFirst() {
    List<StagedWrite> writes = List.copyOf(group);
    answered = new AnsweredEdits(edits);
    // Before the answers, so that a read made by one of them finds the group free to take.
    handedOver.set(true);
    for (int i = 0; i < writes.size(); i++) {
      writes.get(i).answer(null);
    }
    services.afterAnswers().execute(takeOver);
  }

  private void takeOver() {
    if (handedOver.compareAndSet(true, false)) {
      work(false);
    }
  }

  private void work(boolean mayWait) {
    int groups = 0;
    for (int seen = requests.get(); seen > 0; seen = requests.addAndGet(-seen)) {
      while (fillGroup()) {
        boolean heavy = groupBytes > INLINE_BYTES || ++groups > INLINE_GROUPS;
        if ((heavy && !mayWait) || !applyGroup(mayWait)) {
          moveToPool();
          return;
        }
      }
    }
  }

  private void moveToPool() {
    try {
      services.pool().execute(() -> work(true));
    } catch (RejectedExecutionException stopping) {
      // Logged writes cannot be refused.
      work(true);
    }
  }

  /** Returns whether there is anything in the group. */
  private boolean fillGroup() {
    for (StagedWrite next = queue.peek(); next != null && joins(next); next = queue.peek()) {
      group.add(queue.remove());
      Edit edit = next.edit;
      if (edit != null) {
        edits.add(edit);
        groupBytes += edit.sizeBytes();
      }
    }
    return !group.isEmpty();
  }

  private boolean joins(StagedWrite next) {
    if (next.forced && next.counter > durableCounter && failure == null) {
      return false;
    }
    Edit edit = next.edit;
    return edit == null
        || edits.isEmpty()
        || (groupBytes < GROUP_BYTES && !edit.endsMarkers() && !edits.get(0).endsMarkers());
  }

  private boolean applyGroup(boolean mayWait) {
    IOException outcome = failure;
    if (outcome == null && !edits.isEmpty()) {
      try {
        LogPosition last = new LogPosition(epoch, group.get(group.size() - 1).counter);
        if (!store.apply(edits, last, mayWait)) {
          return false;
        }
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        outcome = stop(e);
        if (!CallException.is(e, ErrorKind.NOT_SERVING_REGION)) {
          services.fatal().accept(e);
        }
      }
    }
    AnsweredEdits ahead = answered;
    if (ahead != null) {
      ahead.settle(outcome);
      // After a failure it stays, as the store would give its rows a stale answer.
      answered = outcome == null ? null : ahead;
    }
    for (int i = 0; i < group.size(); i++) {
      group.get(i).finish(outcome);
    }
    group.clear();
    edits.clear();
    groupBytes = 0;
    return true;
  }

  private IOException stop(Throwable cause) {
    IOException stopped =
        new CallException(
            ErrorKind.NOT_SERVING_REGION,
            "Region " + store.info() + " has stopped taking writes: " + cause.getMessage(),
            cause);
    failure = stopped;
    return stopped;
  }
}
