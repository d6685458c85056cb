package io.basaltdb.regionserver.durable;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.regionserver.region.WriteAdmission;
import io.basaltdb.wal.HLog;
import org.jspecify.annotations.Nullable;

/** Refuses writes, retryably, while they come faster than the log or flushes can take them. */
final class Admission implements WriteAdmission {
  private static final int MAX_WAITING_LOG_BYTES = 64 << 20;

  /** The log grows this far beyond its limit only while checkpoints cannot be published. */
  private static final int MAX_SEGMENTS_FACTOR = 8;

  private final HLog log;
  private final FlushPolicy policy;
  private volatile @Nullable String refusal;

  Admission(HLog log, FlushPolicy policy) {
    this.log = log;
    this.policy = policy;
  }

  @Override
  public void admit(int bytes) throws CallException {
    String reason =
        log.waitingBytes() > MAX_WAITING_LOG_BYTES ? "The log is not keeping up" : refusal;
    if (reason != null) {
      throw new CallException(ErrorKind.REGION_TOO_BUSY, reason + "; try again shortly.");
    }
  }

  void update(long memstoreBytes, int segments) {
    if (memstoreBytes > policy.memstoreBytes()) {
      refusal = "The memstores are full (basalt.memstore.size) and being flushed";
    } else if (segments > MAX_SEGMENTS_FACTOR * policy.segments()) {
      refusal = "The log is full (hbase.regionserver.maxlogs) until checkpoints catch up";
    } else {
      refusal = null;
    }
  }
}
