package io.basaltdb.regionserver.calls;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.wire.ClientWire.Scan;
import io.basaltdb.proto.wire.ClientWire.ScanRequest;
import io.basaltdb.store.RowSource;
import io.basaltdb.store.query.RegionScanner;

/**
 * A scanner that outlives a call. It is born taken by the call that opened it.
 *
 * <p>Invariant: at most one call has it, and its cursor is closed exactly once, never under a call
 * that is reading. Threads: any.
 */
final class LeasedScanner {
  private final long id;
  private final RowSource source;
  private final Scan scan;
  private final RegionScanner scanner;

  private boolean taken = true;
  private boolean closed;
  private long nextCallSequence;
  private long lastUsedNanos;

  LeasedScanner(long id, RowSource source, Scan scan, RegionScanner scanner) {
    this.id = id;
    this.source = source;
    this.scan = scan;
    this.scanner = scanner;
  }

  static CallException unknown(long id) {
    return new CallException(
        ErrorKind.UNKNOWN_SCANNER,
        "Scanner %d is gone: it ended, its region closed, or it sat idle for longer than %s"
            .formatted(id, Scanners.LEASE_KEY));
  }

  long id() {
    return id;
  }

  RowSource source() {
    return source;
  }

  Scan scan() {
    return scan;
  }

  /** Only for the call that has taken it. */
  RegionScanner scanner() {
    return scanner;
  }

  /** Takes the scanner for a call, which uses up a sequence number. */
  synchronized void take(ScanRequest request) throws CallException {
    if (closed) {
      throw unknown(id);
    }
    // A repeated number means that a reply was lost, and with it rows that the cursor has passed.
    if (taken || (request.hasNextCallSeq() && request.getNextCallSeq() != nextCallSequence)) {
      throw new CallException(
          ErrorKind.OUT_OF_ORDER_SCANNER_NEXT,
          "Scanner %d got call number %d, but %s"
              .formatted(
                  id,
                  request.getNextCallSeq(),
                  taken ? "is still busy with a call" : "expects " + nextCallSequence));
    }
    taken = true;
    if (request.hasNextCallSeq()) {
      nextCallSequence++;
    }
  }

  /** Ends a call's use, and starts the lease anew. */
  synchronized void giveBack() {
    taken = false;
    lastUsedNanos = System.nanoTime();
    if (closed) {
      scanner.close();
    }
  }

  synchronized boolean idleSince(long nanoTime) {
    return !taken && lastUsedNanos - nanoTime < 0;
  }

  /** Frees the cursor, now or as soon as the call that has it notices. */
  synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (taken) {
      scanner.cancel();
    } else {
      scanner.close();
    }
  }
}
