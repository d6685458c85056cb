package io.basaltdb.regionserver.durable;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.regionserver.region.WriteAdmission;
import io.basaltdb.wal.HLog;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses writes, retryably, while they come faster than the log, flushes or disks take them. */
final class Admission implements WriteAdmission {
  private static final Logger LOG = LoggerFactory.getLogger(Admission.class);
  private static final int MAX_WAITING_LOG_BYTES = 64 << 20;

  /** The log grows this far beyond its limit only while checkpoints cannot be published. */
  private static final int MAX_SEGMENTS_FACTOR = 8;

  private final HLog log;
  private final FlushPolicy policy;
  private final FreeSpace space;
  private final boolean keepsDiskReserve;
  private boolean wasFull;
  private volatile @Nullable String refusal;

  Admission(HLog log, HostOptions options, FreeSpace space) {
    this.keepsDiskReserve = options.keepsDiskReserve();
    this.space = space;
    this.log = log;
    this.policy = options.flush();
  }

  @Override
  public void admit(int bytes) throws CallException {
    String reason =
        log.waitingBytes() > MAX_WAITING_LOG_BYTES ? "The log is not keeping up" : refusal;
    if (reason == null) {
      reason = log.stall();
    }
    if (reason != null) {
      throw new CallException(ErrorKind.REGION_TOO_BUSY, reason + ". Try again later.");
    }
  }

  /** Called by one thread. */
  void update(long memstoreBytes, int segments) {
    Optional<String> full = keepsDiskReserve ? space.refusal(memstoreBytes) : Optional.empty();
    if (full.isPresent() && !wasFull) {
      LOG.warn("{}. Writes are refused until there is room.", full.get());
    }
    wasFull = full.isPresent();
    if (full.isPresent()) {
      refusal = full.get();
    } else if (memstoreBytes > policy.memstoreBytes()) {
      refusal = "The memstores are full (basalt.memstore.size) and being flushed";
    } else if (segments > MAX_SEGMENTS_FACTOR * policy.segments()) {
      refusal = "The log is full (hbase.regionserver.maxlogs) until checkpoints catch up";
    } else {
      refusal = null;
    }
  }
}
