package io.basaltdb.client;

import io.basaltdb.proto.ZnodeValues;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.ZooKeeperWire;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;

/**
 * Reads a znode in a session of a few milliseconds. It uses ZooKeeper's messages without its
 * client, which would bring Netty and a logger to the user's class path, and hide a refused
 * connection.
 */
final class ZooKeeperRegistry implements Registry {
  private static final int GET_DATA = 4;
  private static final int CLOSE_SESSION = -11;
  private static final int NO_NODE = -101;
  private static final int SESSION_MILLIS = 8_000;
  private static final int MAX_PACKET_BYTES = 1 << 20;

  private final ClientSettings settings;
  private volatile int preferred;
  private volatile boolean found;

  ZooKeeperRegistry(ClientSettings settings) {
    this.settings = settings;
    preferred = ThreadLocalRandom.current().nextInt(settings.quorum().size());
  }

  @Override
  public CompletableFuture<ServerName> master() {
    return readServer(
        "master", value -> ZnodeValues.decode(value, ZooKeeperWire.Master.parser()).getMaster());
  }

  @Override
  public CompletableFuture<ServerName> metaServer() {
    return readServer(
        "meta-region-server",
        value -> ZnodeValues.decode(value, ZooKeeperWire.MetaRegionServer.parser()).getServer());
  }

  @Override
  public boolean wasFound() {
    return found;
  }

  private interface ValueReader {
    CommonWire.ServerName read(byte[] value) throws IOException;
  }

  private CompletableFuture<ServerName> readServer(String child, ValueReader reader) {
    CompletableFuture<ServerName> server = new CompletableFuture<>();
    Retries.daemon(
            "basalt-zookeeper",
            () -> {
              try {
                server.complete(ServerName.fromWire(reader.read(readFromQuorum(child))));
              } catch (IOException | RuntimeException e) {
                server.completeExceptionally(e);
              }
            })
        .start();
    return server;
  }

  private byte[] readFromQuorum(String child) throws IOException {
    List<ServerName> quorum = settings.quorum();
    StringJoiner failures = new StringJoiner(", ");
    int first = preferred;
    for (int i = 0; i < quorum.size(); i++) {
      int index = (first + i) % quorum.size();
      String address = quorum.get(index).getHostAndPort();
      byte[] value;
      try {
        value = read(quorum.get(index), child);
      } catch (IOException e) {
        failures.add(
            address
                + " ("
                + (e instanceof UnknownHostException
                    ? "unknown host"
                    : Objects.requireNonNullElse(e.getMessage(), "it closed the connection"))
                + ")");
        continue;
      }
      preferred = index;
      if (value.length == 0) {
        throw new MasterNotRunningException(
            found
                ? "No master is active, says ZooKeeper at " + address
                : "ZooKeeper at %s has no cluster under %s. Start a master, or check %s."
                    .formatted(address, settings.parentZnode(), HConstants.ZOOKEEPER_ZNODE_PARENT));
      }
      return value;
    }
    throw new ZooKeeperConnectionException(
        "Cannot reach ZooKeeper at %s. Start the server, or set %s."
            .formatted(failures, HConstants.ZOOKEEPER_QUORUM));
  }

  /** Empty if there is no such znode. */
  private byte[] read(ServerName server, String child) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(server.hostname(), server.port()),
          (int) Math.min(settings.connectMillis(), SESSION_MILLIS));
      socket.setSoTimeout(SESSION_MILLIS);
      socket.setTcpNoDelay(true);
      // By setters: the constructor differs in the older jute that Hadoop's class path brings.
      ConnectRequest connect = new ConnectRequest();
      connect.setTimeOut(SESSION_MILLIS);
      connect.setPasswd(new byte[16]);
      exchange(socket, connect);
      if (!found && getData(socket, 1, "hbaseid").length > 0) {
        found = true;
      }
      byte[] value = getData(socket, 2, child);
      exchange(socket, new RequestHeader(3, CLOSE_SESSION));
      return value;
    }
  }

  private byte[] getData(Socket socket, int id, String child) throws IOException {
    BinaryInputArchive reply =
        exchange(
            socket,
            new RequestHeader(id, GET_DATA),
            new GetDataRequest(settings.parentZnode() + "/" + child, false));
    ReplyHeader header = new ReplyHeader();
    header.deserialize(reply, "");
    if (header.getErr() == NO_NODE) {
      return HConstants.EMPTY_BYTE_ARRAY;
    }
    if (header.getErr() != 0) {
      throw new IOException("it refused the read with error " + header.getErr());
    }
    GetDataResponse response = new GetDataResponse();
    response.deserialize(reply, "");
    return KeyValue.orEmpty(response.getData());
  }

  private static BinaryInputArchive exchange(Socket socket, Record... request) throws IOException {
    ByteArrayOutputStream packet = new ByteArrayOutputStream();
    for (Record part : request) {
      part.serialize(BinaryOutputArchive.getArchive(packet), "");
    }
    socket.getOutputStream().write(Bytes.add(Bytes.toBytes(packet.size()), packet.toByteArray()));
    DataInputStream in = new DataInputStream(socket.getInputStream());
    int length = in.readInt();
    if (length < 0 || length > MAX_PACKET_BYTES) {
      throw new IOException("it is not a ZooKeeper server");
    }
    return BinaryInputArchive.getArchive(new ByteArrayInputStream(in.readNBytes(length)));
  }
}
