package io.basaltdb.server.memory;

import io.basaltdb.proto.Allowance;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.server.memory.MemoryBudget.Source;

/**
 * What one call, reply or idle scanner holds of a {@link MemoryBudget}.
 *
 * <p>Invariant: the budget counts {@code heldBytes} of it, and none once it is closed. Threads:
 * any. The budget's lock is never taken under this object's.
 */
public final class MemoryAccount implements Allowance, AutoCloseable {
  /** Taken ahead, so that a small call goes to the shared counter only once. */
  private static final long SPARE_BYTES = 8 << 10;

  private final MemoryBudget budget;
  private final MemoryBudget.Client client;
  private long usedBytes;
  private long heldBytes;
  private long reserveBytes;
  private boolean closed;

  MemoryAccount(MemoryBudget budget, MemoryBudget.Client client) {
    this.budget = budget;
    this.client = client;
  }

  /** What so many bytes in socket buffers count as: their allocator keeps more than it is asked. */
  public static long ofBuffers(long bytes) {
    return bytes + bytes / 2;
  }

  /** It never waits. */
  @Override
  public void take(long bytes) throws CallException {
    if (!tryTake(bytes)) {
      requirePossible(bytes);
      throw budget.refuse();
    }
  }

  /** As {@link #take}, but may wait a while for room. Not for event loops, nor under a lock. */
  public void takeWaiting(long bytes, long deadlineNanos) throws CallException {
    if (!tryTake(bytes)) {
      requirePossible(bytes);
      if (!budget.await(this, bytes, deadlineNanos)) {
        throw budget.refuse();
      }
    }
  }

  /** Counts memory that is there already, or whose refusal would undo finished work. */
  public synchronized void force(long bytes) {
    if (!closed) {
      usedBytes += bytes;
      if (usedBytes > heldBytes) {
        hold(usedBytes - heldBytes, budget.force(usedBytes - heldBytes, isLight()));
      }
    }
  }

  @Override
  public void giveBack(long bytes) {
    long surplus;
    boolean light;
    synchronized (this) {
      usedBytes = Math.max(usedBytes - bytes, 0);
      if (heldBytes - usedBytes <= MemoryBudget.LIGHT_BYTES / 4) {
        return;
      }
      surplus = letGo(heldBytes - usedBytes);
      light = isLight();
    }
    budget.release(this, surplus, light);
  }

  /** Has another account count these bytes, with no moment at which both or neither do. */
  public void moveTo(MemoryAccount other, long bytes) {
    long moved;
    synchronized (this) {
      moved = Math.min(bytes, usedBytes);
      usedBytes -= moved;
      letGo(moved);
    }
    if (!other.adopt(moved)) {
      budget.release(other, moved, true);
    }
    other.force(bytes - moved);
  }

  /** Gives everything back. Repeatable. */
  @Override
  public void close() {
    long surplus;
    synchronized (this) {
      closed = true;
      usedBytes = 0;
      surplus = letGo(heldBytes);
    }
    budget.release(this, surplus, true);
  }

  public MemoryBudget budget() {
    return budget;
  }

  public synchronized long usedBytes() {
    return usedBytes;
  }

  synchronized boolean isLight() {
    return usedBytes <= MemoryBudget.LIGHT_BYTES;
  }

  synchronized boolean isClosed() {
    return closed;
  }

  synchronized boolean tryTake(long bytes) {
    long wanted = usedBytes + bytes;
    if (wanted > heldBytes) {
      if (closed || wanted > budget.mostCallBytes()) {
        return false;
      }
      long more = wanted - heldBytes + SPARE_BYTES;
      Source source = budget.tryTake(this, client, more, wanted <= MemoryBudget.LIGHT_BYTES);
      if (source == Source.NONE) {
        return false;
      }
      hold(more, source);
    }
    usedBytes = wanted;
    return true;
  }

  private synchronized void requirePossible(long bytes) throws CallException {
    if (closed) {
      throw new CallException(ErrorKind.CALL_DROPPED, "The call has ended");
    }
    if (usedBytes + bytes > budget.mostCallBytes()) {
      throw budget.neverRoom();
    }
  }

  private void hold(long bytes, Source source) {
    heldBytes += bytes;
    if (source == Source.RESERVE) {
      reserveBytes += bytes;
      client.reserveBytes.addAndGet(bytes);
    }
  }

  private synchronized boolean adopt(long bytes) {
    if (!closed) {
      usedBytes += bytes;
      heldBytes += bytes;
    }
    return !closed;
  }

  private long letGo(long bytes) {
    heldBytes -= bytes;
    if (reserveBytes > heldBytes) {
      client.reserveBytes.addAndGet(heldBytes - reserveBytes);
      reserveBytes = heldBytes;
    }
    return bytes;
  }
}
