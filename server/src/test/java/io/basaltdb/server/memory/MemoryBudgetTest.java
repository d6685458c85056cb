package io.basaltdb.server.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class MemoryBudgetTest {
  private static final long MIB = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(64 * MIB);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  @Test
  void keepsAReserveForLightCallsThatNoOneClientCanEmpty() throws CallException {
    holding(50 * MIB);
    MemoryBudget.Client greedy = budget.newClient();
    List<MemoryAccount> light = new ArrayList<>();
    assertRefused(
        () -> {
          while (true) {
            light.add(greedy.open());
            light.get(light.size() - 1).take(100_000);
          }
        });
    assertRefused(() -> holding(MIB));
    holding(100_000);

    light.forEach(MemoryAccount::close);
    greedy.open().take(100_000);
  }

  @Test
  void refusesForGoodWhatCouldNeverFit() throws CallException {
    MemoryAccount account = holding(50 * MIB);
    assertThatThrownBy(() -> account.takeWaiting(3 * MIB, inAMinute()))
        .matches(failure -> CallException.is(failure, ErrorKind.DO_NOT_RETRY))
        .hasMessageContaining("52 MiB")
        .hasMessageContaining("basalt.memory");
  }

  @Test
  void theFirstToRunShortWaitsWhileTheOtherHeavyOnesGiveWay() throws Exception {
    MemoryAccount first = holding(25 * MIB);
    MemoryAccount second = holding(10 * MIB);
    Future<?> grown =
        threads.submit(
            () -> {
              first.takeWaiting(25 * MIB, inAMinute());
              return true;
            });
    while (!budget.isTight()) {
      Thread.sleep(1);
    }
    // The lock is free only once the first waits.
    assertRefused(() -> second.takeWaiting(30 * MIB, inAMinute()));
    assertRefused(() -> second.take(MIB));
    holding(1000).close();
    assertThat(budget.mostIdleBytes()).isEqualTo(2 * MIB);

    second.close();
    grown.get();
    assertThat(first.usedBytes()).isEqualTo(50 * MIB);
    assertThat(budget.mostIdleBytes()).isEqualTo(16 * MIB);
  }

  @Test
  void callsThatGrowSideBySideAllFinishWithinTheLimitAndLeaveNothing() throws Exception {
    AtomicLong held = new AtomicLong();
    List<Callable<Boolean>> callers = new ArrayList<>();
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      callers.add(
          () -> {
            for (int finished = 0; finished < 10; ) {
              finished += grow(1 + random.nextInt(40), held) ? 1 : 0;
            }
            return true;
          });
    }
    for (Future<Boolean> caller : threads.invokeAll(callers)) {
      caller.get();
    }
    assertThat(budget.refusals()).isPositive();
    assertThat(budget.usedBytes()).isZero();
  }

  /** Ends as a call with a reply does, by handing a part to another account. */
  private boolean grow(int steps, AtomicLong held) throws InterruptedException {
    long taken = 0;
    try (MemoryAccount reply = budget.newClient().open();
        MemoryAccount call = budget.newClient().open()) {
      try {
        for (int i = 0; i < steps; i++) {
          call.takeWaiting(MIB, inAMinute());
          taken += MIB;
          assertThat(held.addAndGet(MIB)).isLessThanOrEqualTo(budget.limitBytes());
          Thread.sleep(i % 8 == 0 ? 1 : 0);
        }
        call.moveTo(reply, taken / 2);
      } finally {
        held.addAndGet(-taken);
      }
      return true;
    } catch (CallException e) {
      assertThat(e.kind()).isEqualTo(ErrorKind.CALL_QUEUE_TOO_BIG);
      Thread.sleep(1);
      return false;
    }
  }

  private MemoryAccount holding(long bytes) throws CallException {
    MemoryAccount account = budget.newClient().open();
    account.take(bytes);
    return account;
  }

  private static long inAMinute() {
    return System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
  }

  private static void assertRefused(ThrowingCallable taking) {
    assertThatThrownBy(taking)
        .matches(failure -> CallException.is(failure, ErrorKind.CALL_QUEUE_TOO_BIG));
  }
}
