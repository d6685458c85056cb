package io.basaltdb.server.rpc;

import io.basaltdb.server.Settings;
import io.basaltdb.server.memory.MemoryBudget;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;

/**
 * How one {@link RpcServer} is set up.
 *
 * @param name leads the names of its threads
 * @param handlerCount the most pool threads of each service
 * @param memory what its calls and replies are charged to
 * @param maxConnections of each service, and as many again that have made no call yet
 * @param stallLimit how long a client may keep the server waiting in mid-request or mid-reply
 */
public record RpcOptions(
    String name,
    InetSocketAddress address,
    int handlerCount,
    int maxRequestBytes,
    MemoryBudget memory,
    int maxConnections,
    Duration stallLimit) {
  static final String MAX_REQUEST_BYTES_KEY = "hbase.ipc.max.request.size";
  static final String MAX_CONNECTIONS_KEY = "basalt.rpc.max.connections";

  public static RpcOptions of(String name, InetSocketAddress address) {
    return of(name, address, Settings.of(Map.of()));
  }

  public static RpcOptions of(String name, InetSocketAddress address, Settings settings) {
    MemoryBudget memory = MemoryBudget.ofProcess();
    // The rest is for what a request is turned into.
    long mostRequestBytes = memory.mostCallBytes() / 4 * 3;
    return new RpcOptions(
        name,
        address,
        settings.getInt("hbase.regionserver.handler.count", 30, 1, 10_000),
        (int) Math.min(settings.getBytes(MAX_REQUEST_BYTES_KEY, 256 << 20), mostRequestBytes),
        memory,
        settings.getInt(MAX_CONNECTIONS_KEY, 10_000, 1, Integer.MAX_VALUE),
        Duration.ofMinutes(1));
  }
}
