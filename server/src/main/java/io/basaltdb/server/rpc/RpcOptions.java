package io.basaltdb.server.rpc;

import io.basaltdb.server.Settings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;

/**
 * How one {@link RpcServer} is set up.
 *
 * @param name leads the names of its threads
 * @param handlerCount the most pool threads of each service
 * @param maxQueuedBytes the most memory held by large requests that are not answered yet
 * @param maxConnections of each service, and as many again that have made no call yet
 * @param stallLimit how long a client may keep the server waiting in mid-request or mid-reply
 */
public record RpcOptions(
    String name,
    InetSocketAddress address,
    int handlerCount,
    int maxRequestBytes,
    long maxQueuedBytes,
    int maxConnections,
    Duration stallLimit) {
  static final String MAX_REQUEST_BYTES_KEY = "hbase.ipc.max.request.size";
  static final String MAX_QUEUED_BYTES_KEY = "hbase.ipc.server.max.callqueue.size";
  static final String MAX_CONNECTIONS_KEY = "basalt.rpc.max.connections";

  public static RpcOptions of(String name, InetSocketAddress address) {
    return of(name, address, Settings.of(Map.of()));
  }

  public static RpcOptions of(String name, InetSocketAddress address, Settings settings) {
    // A request's cells are copied at least once on their way to the log.
    long heapShareBytes = Runtime.getRuntime().maxMemory() / 8;
    return new RpcOptions(
        name,
        address,
        settings.getInt("hbase.regionserver.handler.count", 30, 1, 10_000),
        (int) Math.min(settings.getBytes(MAX_REQUEST_BYTES_KEY, 256 << 20), heapShareBytes * 2),
        settings.getBytes(MAX_QUEUED_BYTES_KEY, Math.min(1 << 30, heapShareBytes)),
        settings.getInt(MAX_CONNECTIONS_KEY, 10_000, 1, Integer.MAX_VALUE),
        Duration.ofMinutes(1));
  }
}
