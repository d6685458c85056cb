package io.basaltdb.proto;

import io.basaltdb.proto.wire.CommonWire;
import java.util.Comparator;

/** One run of a server process. The start code tells apart runs at the same address. */
public record ServerName(String host, int port, long startCode) implements Comparable<ServerName> {
  private static final Comparator<ServerName> ORDER =
      Comparator.comparing(ServerName::host)
          .thenComparingInt(ServerName::port)
          .thenComparingLong(ServerName::startCode);

  /** Reads {@code host,port,startCode}; anything else is an IllegalArgumentException. */
  public static ServerName parse(String text) {
    String[] parts = text.split(",", -1);
    if (parts.length != 3 || !parts[1].matches("\\d{1,5}") || !parts[2].matches("-?\\d{1,18}")) {
      throw new IllegalArgumentException(
          "'%s' is not a server name of the form host,port,startcode".formatted(text));
    }
    return new ServerName(parts[0], Integer.parseInt(parts[1]), Long.parseLong(parts[2]));
  }

  public static ServerName fromWire(CommonWire.ServerName wire) {
    return new ServerName(wire.getHostName(), wire.getPort(), wire.getStartCode());
  }

  public CommonWire.ServerName toWire() {
    return CommonWire.ServerName.newBuilder()
        .setHostName(host)
        .setPort(port)
        .setStartCode(startCode)
        .build();
  }

  /** {@code host:port}. */
  public String address() {
    return host + ":" + port;
  }

  @Override
  public int compareTo(ServerName other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return host + "," + port + "," + startCode;
  }
}
