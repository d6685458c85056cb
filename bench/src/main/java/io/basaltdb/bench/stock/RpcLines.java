package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Rows.key;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.testkit.Server;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;

/** The ways to reach a server: codecs, compression, the async client and the registries. */
final class RpcLines {
  private static final int IN_FLIGHT = 16;
  private static final String REGISTRY = "hbase.client.registry.impl";

  private RpcLines() {}

  static List<Line> all(StockClient client) {
    return List.of(
        get(
            client,
            "rpc/codec-with-tags",
            Map.of(
                "hbase.client.rpc.codec", "org.apache.hadoop.hbase.codec.KeyValueCodecWithTags")),
        get(
            client,
            "rpc/no-codec",
            Map.of("hbase.client.default.rpc.codec", "", "hbase.client.rpc.codec", "")),
        get(
            client,
            "rpc/gzip",
            Map.of("hbase.client.rpc.compressor", "org.apache.hadoop.io.compress.GzipCodec")),
        asyncGets(client),
        connect(client, "rpc/zookeeper-registry", Map.of()),
        connect(
            client,
            "rpc/rpc-registry",
            Map.of(
                REGISTRY,
                "org.apache.hadoop.hbase.client.RpcConnectionRegistry",
                "hbase.client.bootstrap.servers",
                Server.LOOPBACK + ":" + client.job().masterPort())));
  }

  private static Line get(StockClient client, String name, Map<String, String> settings) {
    return client.line(name, Line.POINT_THREADS, Fixture.PLAIN, settings, Reads::get);
  }

  private static Line asyncGets(StockClient client) {
    return new Line(
        "rpc/async-16-gets",
        1,
        () -> {
          AsyncTable<?> table = client.asyncConnection().getTable(client.make(Fixture.PLAIN));
          return random ->
              random
                  .ints(IN_FLIGHT, 0, Fixture.ROWS)
                  .mapToObj(row -> table.get(new Get(key(row))))
                  .toList()
                  .forEach(result -> Reads.expectWhole(result.join()));
        });
  }

  /** A call is a new connection and its first Get. */
  private static Line connect(StockClient client, String name, Map<String, String> settings) {
    return new Line(
        name,
        1,
        () -> {
          TableName plain = client.make(Fixture.PLAIN);
          Configuration configuration = client.configuration(settings);
          return random -> {
            try (Connection connection = ConnectionFactory.createConnection(configuration);
                Table table = connection.getTable(plain)) {
              Reads.get(table, random.nextInt(Fixture.ROWS));
            }
          };
        });
  }
}
