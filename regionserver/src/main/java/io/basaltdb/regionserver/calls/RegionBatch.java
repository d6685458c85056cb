package io.basaltdb.regionserver.calls;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.wire.ClientWire.Action;
import io.basaltdb.proto.wire.ClientWire.Condition;
import io.basaltdb.proto.wire.ClientWire.MutationProto;
import io.basaltdb.proto.wire.ClientWire.RegionAction;
import io.basaltdb.proto.wire.ClientWire.RegionActionResult;
import io.basaltdb.proto.wire.ClientWire.Result;
import io.basaltdb.proto.wire.ClientWire.ResultOrException;
import io.basaltdb.proto.wire.CommonWire.NameBytesPair;
import io.basaltdb.regionserver.region.RowWrite;
import io.basaltdb.server.rpc.Failures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One region's share of a Multi, decoded, and the outcomes of its actions. It is either plain, with
 * an outcome for each action, or one atomic write that succeeds or fails as a whole.
 */
final class RegionBatch {
  /**
   * A Get of a plain batch.
   *
   * @param afterWrites how many of the batch's writes it must see. As in HBase, that is those up to
   *     the last Increment or Append before it.
   */
  record Read(Action action, int afterWrites) {}

  private final RegionAction request;
  private final boolean atomic;
  private final List<Read> reads = new ArrayList<>();
  private final List<RowWrite> writes = new ArrayList<>();
  private final List<Action> writeActions = new ArrayList<>();
  private final RegionActionResult.Builder outcomes = RegionActionResult.newBuilder();
  private @Nullable Exception failure;

  RegionBatch(RegionAction request, @Nullable Condition condition, Mutations mutations) {
    this.request = request;
    this.atomic = request.getAtomic() || condition != null;
    if (atomic) {
      decodeAtomic(condition, mutations);
    } else {
      decodePlain(mutations);
    }
  }

  ByteString regionName() {
    return request.getRegion().getValue();
  }

  List<Read> reads() {
    return reads;
  }

  List<RowWrite> writes() {
    return writes;
  }

  /** Results that have cells in the reply's block must be given in the order of those cells. */
  void succeeded(Action action, Result result) {
    outcomes.addResultOrException(
        ResultOrException.newBuilder().setIndex(action.getIndex()).setResult(result));
  }

  void failed(Action action, Throwable cause) {
    outcomes.addResultOrException(
        ResultOrException.newBuilder().setIndex(action.getIndex()).setException(toWire(cause)));
  }

  /** Fails every action. Only before any has run, or the client would repeat that one. */
  void failedWhole(Exception cause) {
    failure = cause;
    reads.clear();
    writes.clear();
  }

  /** Once every read has its outcome and every write is done. */
  RegionActionResult result() {
    if (atomic && !writes.isEmpty()) {
      failure = writes.get(0).failure();
    }
    if (failure != null) {
      return RegionActionResult.newBuilder().setException(toWire(failure)).build();
    }
    if (atomic) {
      addAtomicOutcome();
    } else {
      addWriteOutcomes();
    }
    return outcomes.build();
  }

  private void decodeAtomic(@Nullable Condition condition, Mutations mutations) {
    List<MutationProto> wires = new ArrayList<>();
    for (Action action : request.getActionList()) {
      if (action.hasMutation()) {
        wires.add(action.getMutation());
      }
    }
    try {
      if (!wires.isEmpty()) {
        writes.add(mutations.decode(wires, condition));
      }
      if (wires.size() < request.getActionCount() || (wires.isEmpty() && condition != null)) {
        throw new CallException(
            ErrorKind.DO_NOT_RETRY, "An atomic or conditional action needs mutations, and no Gets");
      }
    } catch (CallException refused) {
      failedWhole(refused);
    }
  }

  private void decodePlain(Mutations mutations) {
    int visibleWrites = 0;
    for (Action action : request.getActionList()) {
      try {
        if (action.hasMutation()) {
          writes.add(mutations.decode(List.of(action.getMutation()), null));
          writeActions.add(action);
          if (Mutations.readsItsRow(action.getMutation())) {
            visibleWrites = writes.size();
          }
        } else if (action.hasGet()) {
          reads.add(new Read(action, visibleWrites));
        } else if (action.hasServiceCall()) {
          failed(action, ClientService.noCoprocessor(action.getServiceCall()));
        } else {
          failed(action, new CallException(ErrorKind.DO_NOT_RETRY, "An action is empty"));
        }
      } catch (CallException refused) {
        failed(action, refused);
      }
    }
  }

  private void addAtomicOutcome() {
    RowWrite write = writes.isEmpty() ? null : writes.get(0);
    outcomes.setProcessed(write == null || write.processed());
    for (int i = 0; i < request.getActionCount(); i++) {
      ResultOrException.Builder entry = ResultOrException.newBuilder().setIndex(i);
      // Clients before 2.4 look at "processed" only if the entry has no Result, not even an empty
      // one.
      if (i == 0 && write != null && !write.results().isEmpty()) {
        entry.setResult(resultOf(write));
      }
      outcomes.addResultOrException(entry);
    }
  }

  private void addWriteOutcomes() {
    for (int i = 0; i < writes.size(); i++) {
      IOException refused = writes.get(i).failure();
      if (refused == null) {
        succeeded(writeActions.get(i), resultOf(writes.get(i)));
      } else {
        failed(writeActions.get(i), refused);
      }
    }
  }

  private static Result resultOf(RowWrite write) {
    return write.results().isEmpty()
        ? Result.getDefaultInstance()
        : ReplyCells.inlineResult(write.results());
  }

  private static NameBytesPair toWire(Throwable cause) {
    CallException told = Failures.forClient(cause);
    return NameBytesPair.newBuilder()
        .setName(told.kind().className())
        .setValue(ByteString.copyFromUtf8(told.getMessage()))
        .build();
  }
}
