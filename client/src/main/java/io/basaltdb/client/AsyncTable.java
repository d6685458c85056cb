package io.basaltdb.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.MessageLite;
import io.basaltdb.client.rpc.RpcConnection;
import io.basaltdb.proto.wire.ClientWire;
import io.basaltdb.proto.wire.CommonWire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table's calls as futures. {@link Table} is this, waited for. Thread-safe; no call blocks.
 *
 * <p>Futures complete on the thread that reads a server's replies, so a callback that blocks needs
 * an executor. Calls that are in flight together take effect in any order.
 */
public final class AsyncTable {
  private final Cluster cluster;
  private final TableName name;
  private final Regions regions;

  AsyncTable(Cluster cluster, TableName name) {
    this.cluster = cluster;
    this.name = name;
    regions = cluster.regions(name);
  }

  public TableName getName() {
    return name;
  }

  public CompletableFuture<Result> get(Get get) {
    ClientWire.Get wire = get.toWire();
    return call(
        get.getRow(),
        "Get",
        region -> ClientWire.GetRequest.newBuilder().setRegion(region).setGet(wire).build(),
        List.of(),
        AsyncTable::readGet);
  }

  static Result readGet(CodedInputStream body, ByteBuffer cells) throws IOException {
    return Result.fromWire(ClientWire.GetResponse.parser().parseFrom(body).getResult(), cells);
  }

  public CompletableFuture<Boolean> exists(Get get) {
    return get(existence(get)).thenApply(AsyncTable::existed);
  }

  public CompletableFuture<List<Boolean>> exists(List<Get> gets) {
    return get(gets.stream().map(AsyncTable::existence).toList())
        .thenApply(results -> results.stream().map(AsyncTable::existed).toList());
  }

  private static Get existence(Get get) {
    return new Get(get).setCheckExistenceOnly(true);
  }

  private static boolean existed(Result result) {
    return Boolean.TRUE.equals(result.getExists());
  }

  public CompletableFuture<Void> put(Put put) {
    return write(put);
  }

  public CompletableFuture<Void> delete(Delete delete) {
    return write(delete);
  }

  @SuppressWarnings("NullAway") // Null is the one value of Void.
  private CompletableFuture<Void> write(Mutation mutation) {
    return mutate(mutation, null, (body, cells) -> null);
  }

  /** Answers with the new values. However often it is retried, it counts once. */
  public CompletableFuture<Result> increment(Increment increment) {
    return mutate(increment, null, (body, cells) -> readMutate(body, cells).result());
  }

  public CompletableFuture<Result> append(Append append) {
    return mutate(append, null, (body, cells) -> readMutate(body, cells).result());
  }

  public CompletableFuture<Long> incrementColumnValue(
      byte[] row, byte[] family, byte[] qualifier, long amount) {
    return incrementColumnValue(row, family, qualifier, amount, Durability.USE_DEFAULT);
  }

  public CompletableFuture<Long> incrementColumnValue(
      byte[] row, byte[] family, byte[] qualifier, long amount, Durability durability) {
    return increment(
            new Increment(row).addColumn(family, qualifier, amount).setDurability(durability))
        .thenApply(result -> Bytes.toLong(result.first().getValue()));
  }

  public CompletableFuture<CheckAndMutateResult> checkAndMutate(CheckAndMutate conditional) {
    return conditional.getAction() instanceof Mutation mutation
        ? mutate(mutation, conditional.condition(), AsyncTable::readMutate)
        : single(conditional, CheckAndMutateResult.class);
  }

  /** Answers with the new cells of any Increment or Append among them. */
  public CompletableFuture<Result> mutateRow(RowMutations mutations) {
    return single(mutations, Result.class);
  }

  public CompletableFuture<List<Result>> get(List<Get> gets) {
    return all(gets, Result.class);
  }

  public CompletableFuture<Void> put(List<Put> puts) {
    return all(puts, Result.class).thenRun(() -> {});
  }

  public CompletableFuture<Void> delete(List<Delete> deletes) {
    return all(deletes, Result.class).thenRun(() -> {});
  }

  public CompletableFuture<List<CheckAndMutateResult>> checkAndMutate(
      List<CheckAndMutate> conditionals) {
    return all(conditionals, CheckAndMutateResult.class);
  }

  /**
   * Runs the actions, in no promised order, and answers with an outcome for each: a Result, a
   * CheckAndMutateResult, or the Throwable that failed it.
   */
  public CompletableFuture<Object[]> batch(List<? extends Row> actions) {
    return new Batch(cluster, regions, actions).start();
  }

  private <T> CompletableFuture<List<T>> all(List<? extends Row> given, Class<T> type) {
    List<? extends Row> actions = List.copyOf(given);
    return batch(actions)
        .thenCompose(
            outcomes -> {
              try {
                RetriesExhaustedWithDetailsException.check(actions, outcomes);
              } catch (RetriesExhaustedWithDetailsException e) {
                return failedFuture(e);
              }
              return completedFuture(Arrays.stream(outcomes).map(type::cast).toList());
            });
  }

  private <T> CompletableFuture<T> single(Row action, Class<T> type) {
    return batch(List.of(action))
        .thenCompose(
            outcomes ->
                outcomes[0] instanceof Throwable failure
                    ? failedFuture(failure)
                    : completedFuture(type.cast(outcomes[0])));
  }

  public AsyncScanner getScanner(Scan scan) {
    return new AsyncScanner(cluster, regions, scan);
  }

  /** Every result of a scan that fits in memory. */
  public CompletableFuture<List<Result>> scanAll(Scan scan) {
    List<Result> all = new ArrayList<>();
    return getScanner(scan).forEach(all::add).thenApply(unused -> all);
  }

  private <T> CompletableFuture<T> mutate(
      Mutation mutation, ClientWire.@Nullable Condition condition, RpcConnection.Decoder<T> reply) {
    mutation.check(cluster.settings.maxCellBytes());
    ClientWire.MutationProto first = mutation.toWire(cluster.newNonce());
    AtomicBoolean sent = new AtomicBoolean();
    return call(
        mutation.getRow(),
        "Mutate",
        region -> {
          var request =
              ClientWire.MutateRequest.newBuilder()
                  .setRegion(region)
                  .setMutation(sent.getAndSet(true) ? Mutation.resent(first) : first)
                  .setNonceGroup(cluster.nonceGroup);
          return (condition == null ? request : request.setCondition(condition)).build();
        },
        List.of(mutation.cells()),
        reply);
  }

  private static CheckAndMutateResult readMutate(CodedInputStream body, ByteBuffer cells)
      throws IOException {
    ClientWire.MutateResponse reply = ClientWire.MutateResponse.parser().parseFrom(body);
    return new CheckAndMutateResult(
        reply.getProcessed(), Result.fromWire(reply.getResult(), cells));
  }

  private <T> CompletableFuture<T> call(
      byte[] row,
      String method,
      Function<CommonWire.RegionSpecifier, MessageLite> request,
      List<ByteBuffer> cells,
      RpcConnection.Decoder<T> reply) {
    return cluster.retries.run(
        method, deadline -> regions.callAt(row, deadline, method, request, cells, reply));
  }
}
