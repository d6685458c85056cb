package io.basaltdb.acceptance.chaos;

import io.basaltdb.testkit.Cluster;
import io.basaltdb.testkit.Hdfs;
import io.basaltdb.testkit.Relay;
import io.basaltdb.testkit.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * ZooKeeper, a NameNode, three DataNodes, two masters and three region servers, each a process,
 * with links between them that can be cut. Traffic to the DataNodes goes direct.
 */
final class WiredCluster implements AutoCloseable {
  static final String ROOT = "/basalt";
  private static final Pattern ACTIVE = Pattern.compile("is the active master, in epoch (\\d+)");

  /** A server and its links. Clients and the master reach a region server through {@code door}. */
  record Node(Server server, Relay toZooKeeper, Relay toNameNode, Relay door) {
    Stream<Relay> links() {
      return Stream.of(toZooKeeper, toNameNode, door);
    }
  }

  final Hdfs hdfs;
  final List<Server> dataNodes;
  final Server zooKeeper;
  final List<Node> masters = new ArrayList<>();
  final List<Node> regionServers = new ArrayList<>();
  private final Cluster cluster;

  WiredCluster(Path directory) {
    hdfs = new Hdfs(directory.resolve("hdfs"));
    dataNodes = hdfs.separateDataNodes();
    hdfs.server().jvmOptions(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    // Small enough that flushes, checkpoints and rolls are always at work.
    cluster =
        Cluster.basalt(directory)
            .set("basalt.block.cache.size", "128m")
            .set("basalt.log.segment.size", "4m")
            .set("basalt.log.replay.size", "64m");
    zooKeeper = cluster.zooKeeper();
    for (int i = 0; i < 2; i++) {
      Server master = cluster.addMaster();
      masters.add(wire(master, "master", master.masterPort()));
    }
    for (int i = 0; i < 3; i++) {
      Server server = cluster.addRegionServer();
      regionServers.add(wire(server, "regionserver", server.regionServerPort()));
    }
  }

  void start() {
    hdfs.server().launch();
    dataNodes.forEach(Server::launch);
    hdfs.server().awaitReady();
    dataNodes.forEach(Server::awaitReady);
    cluster.restart();
  }

  Stream<Node> nodes() {
    return Stream.concat(masters.stream(), regionServers.stream());
  }

  /** By their logs, since asking would fail during a fault. */
  Node activeMaster() {
    return Collections.max(masters, Comparator.comparingLong(WiredCluster::lastEpoch));
  }

  /** The last epoch in which a master's present process has been active, or 0. */
  static long lastEpoch(Node master) {
    return ACTIVE
        .matcher(master.server.process().output())
        .results()
        .mapToLong(line -> Long.parseLong(line.group(1)))
        .max()
        .orElse(0);
  }

  /** Kills all but HDFS. */
  void killBasalt() {
    cluster.close();
  }

  @Override
  public void close() {
    killBasalt();
    hdfs.close();
    nodes().flatMap(Node::links).forEach(Relay::close);
  }

  private Node wire(Server server, String role, int port) {
    var node =
        new Node(
            server, new Relay(zooKeeper.zooKeeperPort()), new Relay(hdfs.port()), new Relay(port));
    server
        .set(Server.ZOOKEEPER_PORT, node.toZooKeeper.port())
        .set("hbase.rootdir", "hdfs://" + Server.LOOPBACK + ":" + node.toNameNode.port() + ROOT)
        .set("basalt." + role + ".advertised.port", node.door.port());
    return node;
  }
}
