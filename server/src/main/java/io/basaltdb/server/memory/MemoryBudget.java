package io.basaltdb.server.memory;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all calls of a process hold together, on the heap and in socket buffers.
 *
 * <p>The last eighth is a reserve for light calls, and no one client gets all of it, so small calls
 * go on whatever the heavy ones do.
 *
 * <p>Heavy calls grow as they run. If all waited for more they would deadlock, and if all gave up
 * none might finish. So the first to find no room leads until it ends: it waits, and meanwhile the
 * other heavy calls get nothing, fail and free what they hold. A few calls that hold little yet may
 * wait behind it.
 *
 * <p>Threads: any. Only waiting takes this object's lock.
 */
public final class MemoryBudget {
  /** A call that holds no more than this is light. */
  static final long LIGHT_BYTES = 256 << 10;

  /** Each holds a thread of a pool, which has to go on serving other calls. */
  private static final int MOST_WAITERS = 12;

  private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** The end of a light call wakes nobody, so waiters look again by themselves. */
  private static final long LOOK_MILLIS = 50;

  /** What a server keeps on its heap with no call at all. */
  private static final long IDLE_HEAP_BYTES = 32 << 20;

  /** The rest of the heap is for the log's buffers, upkeep and garbage. */
  private static final MemoryBudget OF_PROCESS =
      new MemoryBudget(
          Math.max(Runtime.getRuntime().maxMemory() - IDLE_HEAP_BYTES, IDLE_HEAP_BYTES) / 5 * 3);

  private final long limitBytes;
  private final long heavyLimitBytes;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicLong refusals = new AtomicLong();

  // Written under the lock.
  private volatile @Nullable MemoryAccount leader;
  private volatile boolean leaderWaits;
  private volatile long leaderBytes;
  private volatile int waiters;

  public MemoryBudget(long limitBytes) {
    this.limitBytes = limitBytes;
    this.heavyLimitBytes = limitBytes / 8 * 7;
  }

  /** The one budget of this JVM, since a standalone master and region server share its heap. */
  public static MemoryBudget ofProcess() {
    return OF_PROCESS;
  }

  /** One client's part in the reserve. */
  public final class Client {
    final AtomicLong reserveBytes = new AtomicLong();

    public MemoryAccount open() {
      return new MemoryAccount(MemoryBudget.this, this);
    }

    public MemoryBudget budget() {
      return MemoryBudget.this;
    }
  }

  public Client newClient() {
    return new Client();
  }

  public long limitBytes() {
    return limitBytes;
  }

  /** The most that one call may hold. It leaves some room for the light calls beside it. */
  public long mostCallBytes() {
    return limitBytes / 16 * 13;
  }

  /** The most that may stay with what can be dropped: a quarter, or less if the leader needs it. */
  public long mostIdleBytes() {
    return Math.min(limitBytes / 4, mostCallBytes() - (leaderWaits ? leaderBytes : 0));
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  /** How often a call was told to come back later. */
  public long refusals() {
    return refusals.get();
  }

  /** Whether heavy calls are short of room, so that whoever can do with less should. */
  public boolean isTight() {
    return waiters > 0 || usedBytes.get() > limitBytes / 4 * 3;
  }

  /** Whether what could not be refused has gone beyond the limit. */
  public boolean isOverdrawn() {
    return usedBytes.get() > limitBytes;
  }

  /** Where bytes came from. */
  enum Source {
    COMMON,
    RESERVE,
    NONE
  }

  Source tryTake(MemoryAccount account, Client client, long bytes, boolean light) {
    if ((light || !leaderWaits || leader == account) && addUpTo(heavyLimitBytes, bytes)) {
      return Source.COMMON;
    }
    long share = (limitBytes - heavyLimitBytes) / 4;
    return light && client.reserveBytes.get() < share && addUpTo(limitBytes, bytes)
        ? Source.RESERVE
        : Source.NONE;
  }

  Source force(long bytes, boolean light) {
    return usedBytes.addAndGet(bytes) > heavyLimitBytes && light ? Source.RESERVE : Source.COMMON;
  }

  /** Returns whether the account got the bytes. The caller must not hold its lock. */
  synchronized boolean await(MemoryAccount account, long bytes, long deadlineNanos) {
    if (!leads(account) && (!account.isLight() || waiters >= MOST_WAITERS)) {
      return false;
    }
    long start = System.nanoTime();
    long patience = Math.min(deadlineNanos - start, LONGEST_WAIT_NANOS);
    countWaiters(1);
    try {
      while (System.nanoTime() - start < patience) {
        if (leads(account)) {
          leaderBytes = account.usedBytes() + bytes;
          leaderWaits = true;
        }
        if (account.tryTake(bytes)) {
          return true;
        }
        wait(LOOK_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      countWaiters(-1);
      if (leader == account) {
        leaderWaits = false;
        resignIf(account.isClosed());
      }
    }
    return false;
  }

  /** The caller must not hold the account's lock. */
  void release(MemoryAccount account, long bytes, boolean isLightNow) {
    usedBytes.addAndGet(-bytes);
    if ((isLightNow && leader == account) || (bytes > LIGHT_BYTES && waiters > 0)) {
      synchronized (this) {
        resignIf(isLightNow && leader == account);
        notifyAll();
      }
    }
  }

  public static CallException noRoom() {
    return new CallException(
        ErrorKind.CALL_QUEUE_TOO_BIG,
        "The server has no room now: other calls hold its memory (basalt.memory)");
  }

  /** Whether a failure is the lack of memory, for now or for good. */
  public static boolean refused(Throwable failure) {
    return failure instanceof TooMuch || CallException.is(failure, ErrorKind.CALL_QUEUE_TOO_BIG);
  }

  private static final class TooMuch extends CallException {
    private static final long serialVersionUID = 1;

    TooMuch(String message) {
      super(ErrorKind.DO_NOT_RETRY, message);
    }
  }

  CallException refuse() {
    refusals.incrementAndGet();
    return noRoom();
  }

  CallException neverRoom() {
    return new TooMuch(
        ("The call needs more than the %d MiB of memory that this server gives one call. Send or"
                + " ask for less at once, or raise basalt.memory.")
            .formatted(mostCallBytes() >> 20));
  }

  private boolean leads(MemoryAccount account) {
    if (leader == null) {
      leader = account;
    }
    return leader == account;
  }

  private void resignIf(boolean done) {
    if (done) {
      leader = null;
      leaderWaits = false;
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  private void countWaiters(int change) {
    waiters += change;
  }

  private boolean addUpTo(long limit, long bytes) {
    for (long used; (used = usedBytes.get()) + bytes <= limit; ) {
      if (usedBytes.compareAndSet(used, used + bytes)) {
        return true;
      }
    }
    return false;
  }
}
