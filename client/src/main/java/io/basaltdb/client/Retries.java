package io.basaltdb.client;

import io.basaltdb.client.rpc.Futures;
import java.net.SocketTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Repeats attempts until one succeeds, a failure is final or the call's deadline comes. */
final class Retries {
  private static final long FIRST_PAUSE_MILLIS = 10;

  /** Short, because a failover takes seconds and every pause adds to it. */
  private static final long LONGEST_PAUSE_MILLIS = 250;

  private final ClientSettings settings;
  private final BooleanSupplier clusterWasFound;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, task -> daemon("basalt-timer", task));

  Retries(ClientSettings settings, BooleanSupplier clusterWasFound) {
    this.settings = settings;
    this.clusterWasFound = clusterWasFound;
    // The thread ends when idle, so nothing needs to shut it down.
    timer.setKeepAliveTime(10, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    timer.setRemoveOnCancelPolicy(true);
  }

  static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  Deadline newDeadline() {
    return Deadline.after(settings.operationMillis());
  }

  /** Cancelling the future stops further attempts. */
  <T> CompletableFuture<T> run(String what, Function<Deadline, CompletableFuture<T>> attempt) {
    CompletableFuture<T> result = new CompletableFuture<>();
    attempt(what, attempt, newDeadline(), 1, result);
    return result;
  }

  private <T> void attempt(
      String what,
      Function<Deadline, CompletableFuture<T>> attempt,
      Deadline deadline,
      int number,
      CompletableFuture<T> result) {
    if (result.isDone()) {
      return;
    }
    try {
      var unused =
          attempt
              .apply(deadline)
              .handle(
                  (value, wrapped) -> {
                    if (wrapped == null) {
                      return result.complete(value);
                    }
                    Throwable end = finalFailure(what, Futures.unwrap(wrapped), deadline, number);
                    if (end != null) {
                      return result.completeExceptionally(end);
                    }
                    pause(number, () -> attempt(what, attempt, deadline, number + 1, result));
                    return false;
                  });
    } catch (RuntimeException e) {
      result.completeExceptionally(e);
    }
  }

  /** What the caller gets if this failure ends the call; null if another attempt is due. */
  @Nullable Throwable finalFailure(
      String what, Throwable failure, Deadline deadline, int attempts) {
    if (!Errors.isRetryable(failure)) {
      return Errors.forCaller(failure);
    }
    if (!clusterWasFound.getAsBoolean() && deadline.elapsedMillis() >= settings.connectMillis()) {
      return failure;
    }
    // An attempt with next to no time left would only hide the cause behind a timeout.
    if (deadline.remainingMillis() > pauseMillis(attempts) + FIRST_PAUSE_MILLIS) {
      return null;
    }
    return new RetriesExhaustedException(
            "%s failed after %d attempts in %d ms (%s): %s"
                .formatted(
                    what,
                    attempts,
                    deadline.elapsedMillis(),
                    HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
                    failure.getMessage()))
        .initCause(failure);
  }

  private static long pauseMillis(int attempts) {
    return Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(attempts - 1, 10));
  }

  void pause(int attempts, Runnable then) {
    long millis = pauseMillis(attempts);
    schedule(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1), then);
  }

  /** The task must not block. */
  void schedule(long millis, Runnable task) {
    var unused = timer.schedule(task, millis, TimeUnit.MILLISECONDS);
  }

  /** Waits for a lookup that several calls share, but no longer than this call may. */
  <T> CompletableFuture<T> within(Deadline deadline, CompletableFuture<T> shared, String what) {
    if (shared.isDone()) {
      return shared;
    }
    CompletableFuture<T> own = shared.copy();
    Future<?> alarm =
        timer.schedule(
            () ->
                own.completeExceptionally(
                    new SocketTimeoutException("No answer came from " + what)),
            deadline.remainingMillis(),
            TimeUnit.MILLISECONDS);
    return own.whenComplete((value, failure) -> alarm.cancel(false));
  }
}
