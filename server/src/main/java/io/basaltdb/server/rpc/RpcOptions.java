package io.basaltdb.server.rpc;

import io.basaltdb.server.FileHandles;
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
 * @param maxConnections of each service
 * @param maxSockets of the port, whatever they are for
 * @param stallLimit how long a client may keep the server waiting in mid-request or mid-reply
 */
public record RpcOptions(
    String name,
    InetSocketAddress address,
    int handlerCount,
    int maxRequestBytes,
    MemoryBudget memory,
    int maxConnections,
    int maxSockets,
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
    FileHandles handles = FileHandles.ofProcess();
    int sockets =
        name.equals("master")
            ? handles.forOtherConnections(settings.standalone())
            : handles.forRegionServerConnections(settings.standalone());
    return new RpcOptions(
        name,
        address,
        settings.getInt("hbase.regionserver.handler.count", 30, 1, 10_000),
        (int) Math.min(settings.getBytes(MAX_REQUEST_BYTES_KEY, 256 << 20), mostRequestBytes),
        memory,
        Math.min(
            settings.getInt(MAX_CONNECTIONS_KEY, 10_000, 1, Integer.MAX_VALUE), sockets / 3 * 2),
        sockets,
        Duration.ofMinutes(1));
  }

  /** Those that have made no call yet. They and a full service leave sockets for the others. */
  int maxNewConnections() {
    return Math.min(maxConnections, maxSockets / 6);
  }
}
