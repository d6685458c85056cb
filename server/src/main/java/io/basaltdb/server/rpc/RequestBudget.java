package io.basaltdb.server.rpc;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the memory that one server's large requests hold, from their first byte to their answer.
 * Small ones are bounded by their number on each connection instead. Threads: any.
 */
final class RequestBudget {
  /** Requests above this size need a reservation, and are parsed in the pool. */
  static final int SMALL_REQUEST_BYTES = 64 * 1024;

  private final long limitBytes;
  private final AtomicLong reservedBytes = new AtomicLong();

  RequestBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** A lone request is always let in, or one above the limit would be retried for ever. */
  boolean tryReserve(int requestBytes) {
    if (requestBytes <= SMALL_REQUEST_BYTES) {
      return true;
    }
    long before = reservedBytes.getAndAdd(requestBytes);
    if (before > 0 && before + requestBytes > limitBytes) {
      release(requestBytes);
      return false;
    }
    return true;
  }

  void release(int requestBytes) {
    if (requestBytes > SMALL_REQUEST_BYTES) {
      reservedBytes.addAndGet(-requestBytes);
    }
  }
}
