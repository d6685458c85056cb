package io.basaltdb.regionserver.calls;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.wire.ClientWire.Action;
import io.basaltdb.proto.wire.ClientWire.Condition;
import io.basaltdb.proto.wire.ClientWire.MultiRequest;
import io.basaltdb.proto.wire.ClientWire.MultiResponse;
import io.basaltdb.proto.wire.ClientWire.RegionAction;
import io.basaltdb.proto.wire.ClientWire.RegionActionResult;
import io.basaltdb.regionserver.region.Region;
import io.basaltdb.regionserver.region.RowWrite;
import io.basaltdb.server.rpc.RpcCall;
import io.basaltdb.store.RowSource;
import io.basaltdb.store.WouldBlockException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs one Multi. Gets run one after another, on the event loop for as long as they are cheap.
 * Writes are started and left, so that those of all regions share one force of the log.
 *
 * <p>Invariant: once a write has started, the call ends with an outcome for each action, never with
 * an error of its own, which would have the client send that write again.
 *
 * <p>Threads: {@link #advance} runs on one at a time. The last of it and the writes to finish sends
 * the reply.
 */
final class MultiCall {
  private static final int GETS_ON_EVENT_LOOP = 128;
  private static final int REPLY_BYTES_ON_EVENT_LOOP = 1 << 20;

  private final RegionDirectory regions;
  private final RpcCall call;
  private final long maxReplyBytes;
  private final List<RegionBatch> batches = new ArrayList<>();
  private final ReplyCells cells;

  /** The groups of writes in flight, plus one for {@link #advance}. */
  private final AtomicInteger unfinished = new AtomicInteger(1);

  private int batchIndex;
  private int readsDone;
  private int writesStarted;
  private int getsRun;
  private @Nullable RowSource source;
  private @Nullable Region region;

  /** Set if the pool would not take the call. The Gets that are left fail with it. */
  private @Nullable CallException noPool;

  MultiCall(RegionDirectory regions, long maxReplyBytes, MultiRequest request, RpcCall call)
      throws CallException {
    this.regions = regions;
    this.call = call;
    this.maxReplyBytes = maxReplyBytes;
    this.cells = new ReplyCells(call, call.codec());
    if (request.hasCondition() && request.getRegionActionCount() > 1) {
      throw new CallException(ErrorKind.DO_NOT_RETRY, "A condition can guard only one region");
    }
    Mutations mutations = new Mutations(call, request.getNonceGroup());
    // Clients before 2.4 put the condition on the request.
    Condition shared = request.hasCondition() ? request.getCondition() : null;
    for (RegionAction action : request.getRegionActionList()) {
      Condition condition = action.hasCondition() ? action.getCondition() : shared;
      batches.add(new RegionBatch(action, condition, mutations));
    }
  }

  /** Goes on from where it last stopped, until it is done or must change threads. */
  void advance() {
    for (; batchIndex < batches.size(); batchIndex++) {
      RegionBatch batch = batches.get(batchIndex);
      if (source == null && region == null) {
        findRegion(batch);
      }
      for (; readsDone < batch.reads().size(); readsDone++) {
        RegionBatch.Read read = batch.reads().get(readsDone);
        if (writesStarted < read.afterWrites()) {
          startWrites(batch, read.afterWrites(), this::advanceInPool);
          return;
        }
        if (!tryRead(batch, read.action())) {
          advanceInPool();
          return;
        }
      }
      if (writesStarted < batch.writes().size()) {
        unfinished.incrementAndGet();
        startWrites(batch, batch.writes().size(), this::finishOne);
      }
      source = null;
      region = null;
      readsDone = 0;
      writesStarted = 0;
    }
    finishOne();
  }

  private void findRegion(RegionBatch batch) {
    try {
      RowSource reads = regions.reads(batch.regionName());
      region = batch.writes().isEmpty() ? null : regions.writes(batch.regionName());
      source = reads;
    } catch (CallException notHere) {
      batch.failedWhole(notHere);
    }
  }

  private void startWrites(RegionBatch batch, int end, Runnable done) {
    Region target = Objects.requireNonNull(region);
    List<RowWrite> writes = batch.writes().subList(writesStarted, end);
    writesStarted = end;
    target.write(writes, done);
    call.afterBurst(target::commit);
  }

  /** False if the Get needs the pool. */
  private boolean tryRead(RegionBatch batch, Action action) {
    if (noPool != null) {
      batch.failed(action, noPool);
    } else if (cells.sizeBytes() > maxReplyBytes) {
      batch.failed(action, replyTooLarge());
    } else if (!call.mayBlock()
        && (++getsRun > GETS_ON_EVENT_LOOP || cells.sizeBytes() > REPLY_BYTES_ON_EVENT_LOOP)) {
      return false;
    } else {
      try {
        RowSource reads = Objects.requireNonNull(source);
        batch.succeeded(action, GetCalls.read(reads, action.getGet(), call, cells));
      } catch (WouldBlockException e) {
        return false;
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        batch.failed(action, e);
      }
    }
    return true;
  }

  private CallException replyTooLarge() {
    // Clients before 1.2 lack the class that says "send the rest again at once".
    return new CallException(
        call.clientAtLeast(1, 2)
            ? ErrorKind.MULTI_ACTION_RESULT_TOO_LARGE
            : ErrorKind.REGION_TOO_BUSY,
        "The reply has reached its limit of " + maxReplyBytes + " bytes");
  }

  private void advanceInPool() {
    call.offload(
        this::advance,
        refusal -> {
          noPool = refusal;
          call.run(this::advance);
        });
  }

  private void finishOne() {
    if (unfinished.decrementAndGet() == 0) {
      call.run(this::reply);
    }
  }

  private void reply() {
    try (cells) {
      MultiResponse.Builder response = MultiResponse.newBuilder();
      for (RegionBatch batch : batches) {
        RegionActionResult result = batch.result();
        response.addRegionActionResult(result);
        if (result.hasProcessed()) {
          response.setProcessed(result.getProcessed());
        }
      }
      call.reply(response.build(), cells.takeBlock());
    }
  }
}
