package io.basaltdb.regionserver.calls;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.server.Settings;
import io.basaltdb.store.RowSource;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** A server's open scanners, and the end of those whose lease has run out. Threads: any. */
final class Scanners implements AutoCloseable {
  static final String LEASE_KEY = "hbase.client.scanner.timeout.period";
  private static final String MAX_OPEN_KEY = "basalt.scanner.max.open";
  private static final long EXPIRY_PERIOD_MILLIS = 500;

  private final Duration lease;
  private final int maxOpen;
  private final Map<Long, LeasedScanner> open = new ConcurrentHashMap<>();

  /** Random, so that an id from before a restart does not name somebody else's scanner. */
  private final long firstId = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE / 2);

  private final AtomicLong nextId = new AtomicLong(firstId);
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("scanner-leases", true));
  private final Future<?> expiry;

  Scanners(Settings settings) {
    this.lease = Duration.ofMillis(settings.getInt(LEASE_KEY, 60_000, 1, Integer.MAX_VALUE));
    this.maxOpen = settings.getInt(MAX_OPEN_KEY, 10_000, 1, Integer.MAX_VALUE);
    this.expiry =
        timer.scheduleWithFixedDelay(
            this::expire, EXPIRY_PERIOD_MILLIS, EXPIRY_PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  Duration lease() {
    return lease;
  }

  long newId() {
    return nextId.getAndIncrement();
  }

  void add(LeasedScanner scanner) throws CallException {
    if (open.size() >= maxOpen) {
      throw new CallException(
          ErrorKind.REGION_TOO_BUSY,
          "The server has %d scanners open, which is its limit (%s). Close scanners after use."
              .formatted(maxOpen, MAX_OPEN_KEY));
    }
    open.put(scanner.id(), scanner);
  }

  LeasedScanner find(long id) throws CallException {
    LeasedScanner scanner = open.get(id);
    if (scanner == null) {
      throw LeasedScanner.unknown(id);
    }
    return scanner;
  }

  /** Closes a scanner at its client's wish. One that has ended already is no error. */
  void close(long id) throws CallException {
    LeasedScanner scanner = open.get(id);
    if (scanner != null) {
      close(scanner);
    } else if (id < firstId || id >= nextId.get()) {
      throw LeasedScanner.unknown(id);
    }
  }

  void close(LeasedScanner scanner) {
    open.remove(scanner.id());
    scanner.close();
  }

  @Override
  public void close() {
    expiry.cancel(false);
    timer.shutdown();
    closeIf(scanner -> true);
  }

  void closeAllOf(RowSource source) {
    closeIf(scanner -> scanner.source() == source);
  }

  int count() {
    return open.size();
  }

  private void expire() {
    long cutoff = System.nanoTime() - lease.toNanos();
    closeIf(scanner -> scanner.idleSince(cutoff));
  }

  private void closeIf(Predicate<LeasedScanner> test) {
    for (LeasedScanner scanner : open.values()) {
      if (test.test(scanner)) {
        close(scanner);
      }
    }
  }
}
