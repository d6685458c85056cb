package io.basaltdb.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.basaltdb.client.rpc.CallRefusedException;
import io.basaltdb.client.rpc.Futures;
import io.basaltdb.client.rpc.RpcConnection;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.RegistryWire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Asks the bootstrap servers in turn, and after them the servers that they have named. */
final class RpcRegistry implements Registry {
  private static final long CALL_MILLIS = 8_000;

  private final List<ServerName> seeds;
  private final Function<ServerName, RpcConnection> connections;
  private volatile List<ServerName> servers;
  private volatile boolean found;

  RpcRegistry(List<ServerName> seeds, Function<ServerName, RpcConnection> connections) {
    this.seeds = seeds;
    this.connections = connections;
    servers = seeds;
  }

  @Override
  public CompletableFuture<ServerName> master() {
    return ask(
            "GetActiveMaster",
            RegistryWire.GetActiveMasterRequest.getDefaultInstance(),
            RegistryWire.GetActiveMasterResponse.parser())
        .thenCompose(reply -> named(reply.getServerName()));
  }

  @Override
  public CompletableFuture<ServerName> metaServer() {
    return ask(
            "GetMetaRegionLocations",
            RegistryWire.GetMetaRegionLocationsRequest.getDefaultInstance(),
            RegistryWire.GetMetaRegionLocationsResponse.parser())
        .thenCompose(
            reply ->
                named(
                    reply.getMetaLocationsList().stream()
                        .filter(location -> location.getRegionInfo().getReplicaId() == 0)
                        .findFirst()
                        .orElse(CommonWire.RegionLocation.getDefaultInstance())
                        .getServerName()));
  }

  @Override
  public boolean wasFound() {
    return found;
  }

  private static CompletableFuture<ServerName> named(CommonWire.ServerName server) {
    return server.hasHostName()
        ? completedFuture(ServerName.fromWire(server))
        : failedFuture(new MasterNotRunningException("No master is active"));
  }

  private <T> CompletableFuture<T> ask(String method, MessageLite request, Parser<T> reply) {
    CompletableFuture<T> answer =
        failedFuture(
            new IOException(
                "No bootstrap server answered. Start one, or check "
                    + HConstants.BOOTSTRAP_SERVERS));
    for (ServerName server : servers) {
      answer =
          answer.exceptionallyCompose(
              earlier ->
                  connections
                      .apply(server)
                      .call(method, request, reply, Duration.ofMillis(CALL_MILLIS))
                      .thenApply(
                          value -> {
                            learnFrom(server);
                            return value;
                          })
                      .exceptionallyCompose(
                          wrapped -> {
                            Throwable failure = Futures.unwrap(wrapped);
                            return failedFuture(
                                failure instanceof CallRefusedException
                                    ? failure
                                    : new IOException(
                                        Futures.unwrap(earlier).getMessage()
                                            + ". "
                                            + failure.getMessage(),
                                        failure));
                          }));
    }
    return answer;
  }

  /** The seeds stay in the list, so that the cluster is found again after all of it restarted. */
  private void learnFrom(ServerName server) {
    found = true;
    var unused =
        connections
            .apply(server)
            .call(
                "GetBootstrapNodes",
                RegistryWire.GetBootstrapNodesRequest.getDefaultInstance(),
                RegistryWire.GetBootstrapNodesResponse.parser(),
                Duration.ofMillis(CALL_MILLIS))
            .thenAccept(
                reply ->
                    servers =
                        Stream.of(
                                Stream.of(server),
                                seeds.stream(),
                                reply.getServerNameList().stream()
                                    .limit(10)
                                    .map(
                                        name ->
                                            new ServerName(name.getHostName(), name.getPort(), 0)))
                            .flatMap(Function.identity())
                            .distinct()
                            .toList());
  }
}
