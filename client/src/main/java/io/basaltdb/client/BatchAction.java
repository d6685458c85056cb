package io.basaltdb.client;

import io.basaltdb.proto.wire.ClientWire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One action of a batch, encoded once so that every attempt carries the same nonces. */
final class BatchAction {
  final byte[] row;
  final int index;
  final List<ByteBuffer> cells;
  final ClientWire.@Nullable Condition condition;

  /** Whether it needs a RegionAction of its own. */
  final boolean atomic;

  /** Of the last attempt: a Result, a CheckAndMutateResult or a Throwable. */
  @Nullable Object outcome;

  private final List<ClientWire.Action> parts;
  private boolean sent;

  BatchAction(Row action, int index, Cluster cluster) {
    row = action.getRow();
    this.index = index;
    condition = action instanceof CheckAndMutate conditional ? conditional.condition() : null;
    Row body = action instanceof CheckAndMutate conditional ? conditional.getAction() : action;
    atomic = condition != null || body instanceof RowMutations;
    if (body instanceof Get get) {
      parts = List.of(ClientWire.Action.newBuilder().setIndex(index).setGet(get.toWire()).build());
      cells = List.of();
      return;
    }
    List<Mutation> mutations =
        body instanceof RowMutations several ? several.getMutations() : List.of((Mutation) body);
    if (mutations.isEmpty()) {
      throw new IllegalArgumentException(
          "The RowMutations of row '" + Bytes.toStringBinary(row) + "' is empty");
    }
    parts = new ArrayList<>(mutations.size());
    cells = new ArrayList<>(mutations.size());
    for (Mutation mutation : mutations) {
      mutation.check(cluster.settings.maxCellBytes());
      parts.add(
          ClientWire.Action.newBuilder()
              .setIndex(atomic ? parts.size() : index)
              .setMutation(mutation.toWire(cluster.newNonce()))
              .build());
      cells.add(mutation.cells());
    }
  }

  /** Adds it to the request of one attempt. */
  void addTo(ClientWire.RegionAction.Builder request) {
    for (ClientWire.Action part : parts) {
      request.addAction(
          sent && part.hasMutation()
              ? part.toBuilder().setMutation(Mutation.resent(part.getMutation())).build()
              : part);
    }
    sent = true;
  }

  long cellBytes() {
    long bytes = 0;
    for (ByteBuffer block : cells) {
      bytes += block.remaining();
    }
    return bytes;
  }
}
