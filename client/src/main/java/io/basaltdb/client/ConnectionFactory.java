package io.basaltdb.client;

import java.io.IOException;
import java.util.Map;

/** Makes connections. */
public final class ConnectionFactory {
  private ConnectionFactory() {}

  public static Connection createConnection() throws IOException {
    return createConnection(HBaseConfiguration.create());
  }

  public static Connection createConnection(Iterable<Map.Entry<String, String>> conf)
      throws IOException {
    return new Connection(conf, false);
  }
}
