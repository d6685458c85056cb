package io.basaltdb.client;

import io.basaltdb.proto.Quorum;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/** What the client reads from a configuration. Equal settings can share a connection. */
record ClientSettings(
    List<ServerName> quorum,
    String parentZnode,
    List<ServerName> bootstrapServers,
    long operationMillis,
    long rpcMillis,
    long connectMillis,
    long procedureMillis,
    long writeBufferBytes,
    long scanBytes,
    int scanCaching,
    int maxCellBytes,
    Map<String, String> tls) {
  static ClientSettings of(Iterable<Map.Entry<String, String>> entries) {
    Configuration conf = new Configuration(entries);
    Quorum given = Quorum.parse(conf.get(HConstants.ZOOKEEPER_QUORUM, ""));
    List<ServerName> quorum =
        addresses(given.hosts(), conf.getInt(HConstants.ZOOKEEPER_CLIENT_PORT, 2181));
    return new ClientSettings(
        quorum.isEmpty()
            ? addresses("127.0.0.1", conf.getInt(HConstants.ZOOKEEPER_CLIENT_PORT, 2181))
            : quorum,
        given.chroot()
            + conf.get(HConstants.ZOOKEEPER_ZNODE_PARENT, "/hbase").strip().replaceFirst("/$", ""),
        addresses(conf.get(HConstants.BOOTSTRAP_SERVERS, ""), 16000),
        limit(conf, HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, 120_000),
        limit(conf, HConstants.HBASE_RPC_TIMEOUT_KEY, 60_000),
        limit(conf, "basalt.client.connect.timeout", 3_000),
        limit(conf, "hbase.client.sync.wait.timeout.msec", 600_000),
        conf.getLong("hbase.client.write.buffer", 2 << 20),
        limit(conf, "hbase.client.scanner.max.result.size", 2 << 20),
        conf.getInt("hbase.client.scanner.caching", -1),
        limit(conf, "hbase.client.keyvalue.maxsize", 10 << 20),
        StreamSupport.stream(conf.spliterator(), false)
            .filter(entry -> entry.getKey().contains(".tls."))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  /** As in HBase, zero or less means no limit. */
  private static int limit(Configuration conf, String name, int absent) {
    long value = conf.getLong(name, absent);
    return (int) (value <= 0 ? Integer.MAX_VALUE : Math.min(value, Integer.MAX_VALUE));
  }

  private static List<ServerName> addresses(String list, int defaultPort) {
    return Arrays.stream(list.split(","))
        .map(String::strip)
        .filter(address -> !address.isEmpty())
        .map(address -> ServerName.ofAddress(address, defaultPort, 0))
        .toList();
  }
}
