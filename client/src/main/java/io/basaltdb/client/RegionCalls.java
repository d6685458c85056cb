package io.basaltdb.client;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.basaltdb.client.rpc.Futures;
import io.basaltdb.proto.RegionInfo;
import io.basaltdb.proto.wire.AdminWire;
import io.basaltdb.proto.wire.CommonWire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The administrative calls that go to region servers. */
final class RegionCalls {
  /** Finds the regions of a call, afresh for each attempt, since they split and move. */
  interface Targets extends Function<Deadline, CompletableFuture<List<HRegionLocation>>> {}

  private final Cluster cluster;
  private final Meta meta;

  RegionCalls(Cluster cluster) {
    this.cluster = cluster;
    meta = new Meta(cluster);
  }

  Targets of(TableName table) {
    return deadline -> meta.requireEnabled(table, deadline).thenCompose(unused -> meta.list(table));
  }

  Targets named(byte[] region) {
    return deadline ->
        meta.find(region)
            .thenCompose(
                location ->
                    meta.requireEnabled(location.region().getTable(), deadline)
                        .thenApply(unused -> List.of(location)));
  }

  CompletableFuture<Void> flush(byte[] name) {
    return callEach(
            named(name),
            "FlushRegion",
            region -> AdminWire.FlushRegionRequest.newBuilder().setRegion(region).build(),
            AdminWire.FlushRegionResponse.parser())
        .thenRun(() -> {});
  }

  CompletableFuture<Void> compact(Targets targets, byte @Nullable [] family, boolean major) {
    return callEach(
            targets,
            "CompactRegion",
            region -> {
              var request =
                  AdminWire.CompactRegionRequest.newBuilder().setRegion(region).setMajor(major);
              return (family == null ? request : request.setFamily(ByteString.copyFrom(family)))
                  .build();
            },
            AdminWire.CompactRegionResponse.parser())
        .thenRun(() -> {});
  }

  CompletableFuture<CompactionState> compactionState(TableName table) {
    return callEach(
            of(table),
            "GetRegionInfo",
            region ->
                AdminWire.GetRegionInfoRequest.newBuilder()
                    .setRegion(region)
                    .setCompactionState(true)
                    .build(),
            AdminWire.GetRegionInfoResponse.parser())
        .thenApply(
            replies ->
                CompactionState.valueOf(
                    AdminWire.GetRegionInfoResponse.CompactionState.forNumber(
                            replies.stream()
                                .mapToInt(reply -> reply.getCompactionState().getNumber())
                                .reduce(0, (left, right) -> left | right))
                        .name()));
  }

  CompletableFuture<List<HRegionInfo>> online(ServerName server) {
    return callOnce(
            server,
            "GetOnlineRegion",
            AdminWire.GetOnlineRegionRequest.getDefaultInstance(),
            AdminWire.GetOnlineRegionResponse.parser())
        .thenApply(
            reply ->
                reply.getRegionInfoList().stream()
                    .map(RegionInfo::fromWire)
                    .map(HRegionInfo::new)
                    .toList());
  }

  CompletableFuture<List<RegionLoad>> loads(ServerName server, TableName table) {
    return callOnce(
            server,
            "GetRegionLoad",
            AdminWire.GetRegionLoadRequest.newBuilder().setTableName(table.toWire()).build(),
            AdminWire.GetRegionLoadResponse.parser())
        .thenApply(reply -> reply.getRegionLoadsList().stream().map(RegionLoad::new).toList());
  }

  CompletableFuture<Void> stop(ServerName server) {
    return callOnce(
            server,
            "StopServer",
            AdminWire.StopServerRequest.newBuilder().setReason("Asked by a client").build(),
            AdminWire.StopServerResponse.parser())
        .thenRun(() -> {});
  }

  /** A call about one server has nowhere else to go. */
  private <T> CompletableFuture<T> callOnce(
      ServerName server, String method, MessageLite request, Parser<T> reply) {
    return call(server, method, request, reply, cluster.retries.newDeadline())
        .exceptionallyCompose(failure -> failedFuture(Errors.forCaller(Futures.unwrap(failure))));
  }

  private <T> CompletableFuture<T> call(
      @Nullable ServerName server,
      String method,
      MessageLite request,
      Parser<T> reply,
      Deadline deadline) {
    return server == null
        ? failedFuture(new IOException("A region has no server just now"))
        : cluster
            .connection(server, Cluster.ADMIN_SERVICE)
            .call(method, request, reply, Duration.ofMillis(cluster.attemptMillis(deadline)));
  }

  private <T> CompletableFuture<List<T>> callEach(
      Targets targets,
      String method,
      Function<CommonWire.RegionSpecifier, MessageLite> request,
      Parser<T> reply) {
    return cluster.retries.run(
        method,
        deadline ->
            targets
                .apply(deadline)
                .thenCompose(
                    locations ->
                        Futures.all(
                            locations.stream()
                                .map(
                                    location ->
                                        call(
                                            location.serverName(),
                                            method,
                                            request.apply(location.region().specifier),
                                            reply,
                                            deadline))
                                .toList())));
  }
}
