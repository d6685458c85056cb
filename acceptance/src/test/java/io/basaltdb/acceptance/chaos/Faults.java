package io.basaltdb.acceptance.chaos;

import static io.basaltdb.acceptance.chaos.Fault.Part.DATA_NODES;
import static io.basaltdb.acceptance.chaos.Fault.Part.MASTERS;
import static io.basaltdb.acceptance.chaos.Fault.Part.NAME_NODES;
import static io.basaltdb.acceptance.chaos.Fault.Part.REGION_SERVERS;
import static io.basaltdb.acceptance.chaos.Fault.Part.ZOOKEEPER;
import static java.util.Comparator.comparingLong;

import io.basaltdb.acceptance.chaos.Fault.Part;
import io.basaltdb.acceptance.chaos.Fault.Strike;
import io.basaltdb.acceptance.chaos.WiredCluster.Node;
import io.basaltdb.testkit.Directories;
import io.basaltdb.testkit.HaHdfs;
import io.basaltdb.testkit.Relay;
import io.basaltdb.testkit.Server;
import io.basaltdb.testkit.WrongClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Every kind of fault. Each undoes itself. */
final class Faults {
  /** Longer than a session and ZooKeeper's tick, so that the victim is given up for dead. */
  private static final int HOLD_MILLIS = 8500;

  /** Longer than followers wait for their leader. */
  private static final int ZOOKEEPER_HOLD_MILLIS = 12_000;

  private interface Harm<V> {
    void to(V victim, Random random) throws Exception;
  }

  private final WiredCluster cluster;
  private final Duration longFreeze;
  private final List<Fault> kinds = new ArrayList<>();

  /** A long freeze lasts from one to three times {@code longFreeze}. */
  Faults(WiredCluster cluster, Duration longFreeze) {
    this.cluster = cluster;
    this.longFreeze = longFreeze;
    addForNodes(REGION_SERVERS);
    addForRegionServersAlone();
    addForNodes(MASTERS);
    addForDataNodes();
    addForNameNodes();
    addForZooKeeper("A ZooKeeper follower", 1, 2);
    addForZooKeeper("The ZooKeeper leader", 0, 1);
    addForZooKeeper("Two ZooKeepers", 0, 2);
  }

  List<Fault> kinds() {
    return List.copyOf(kinds);
  }

  private void addForNodes(Part role) {
    add(role, "killed", (node, random) -> kill(node, false, random));
    add(
        role,
        "frozen",
        (node, random) -> freeze(List.of(node.server()), span(HOLD_MILLIS, random)));
    // Clients still reach it, and its open log can still be written.
    add(
        role,
        "cut off from ZooKeeper, and perhaps the NameNodes",
        (node, random) ->
            cut(
                random.nextBoolean() ? node.toZooKeeper() : node.toZooKeeperAndNameNodes(),
                random));
    // The one that it writes its log to, as the others hear of that through their peers.
    add(
        role,
        "cut off from one DataNode",
        (node, random) ->
            cut(
                Collections.max(
                    node.toHdfs().toDataNodes(),
                    comparingLong(links -> links.get(0).lastUsedNanos())),
                random));
    add(
        role,
        "cut off from all DataNodes",
        (node, random) -> cut(node.toHdfs().toAllDataNodes(), random));
    if (WrongClock.isAvailable()) {
      add(role, "its clock jumps ahead and back", Faults::jumpClock);
      add(role, "started with a wrong clock", Faults::startWithWrongClock);
    } else {
      System.out.println("Without libfaketime, no clock of the " + role + " goes wrong");
    }
  }

  private void addForRegionServersAlone() {
    add(REGION_SERVERS, "killed, and its disk wiped", (node, random) -> kill(node, true, random));
    add(REGION_SERVERS, "cut off from everything", (node, random) -> cut(node.links(), random));
    add(
        REGION_SERVERS,
        "its replies lost",
        (node, random) -> {
          node.door().cutReplies();
          Thread.sleep(2000);
          node.door().reset();
          node.door().mend();
        });
  }

  private void addForDataNodes() {
    List<Server> dataNodes = cluster.hdfs.dataNodes();
    add(
        "A DataNode: killed",
        DATA_NODES,
        (random, unused) -> strike(anyOf(dataNodes, random), random, Faults::kill));
    add(
        "A DataNode: frozen",
        DATA_NODES,
        (random, unused) -> freezing(anyOf(dataNodes, random), span(HOLD_MILLIS, random)));
    kinds.add(
        new Fault(
            "A DataNode: frozen for long",
            List.of(DATA_NODES),
            true,
            (random, unused) -> strike(anyOf(dataNodes, random), random, this::freezeForLong)));
    kinds.add(
        new Fault(
            "A DataNode: frozen for long with its region server",
            List.of(DATA_NODES, REGION_SERVERS),
            true,
            (random, node) -> {
              Server dataNode = dataNodes.get(cluster.regionServers.indexOf(node));
              return strike(List.of(dataNode, node.server()), random, this::freezeForLong);
            }));
  }

  private void addForNameNodes() {
    HaHdfs hdfs = cluster.hdfs;
    addForNameNode("fails over gracefully", (active, random) -> hdfs.failOver());
    addForNameNode(
        "killed, and the standby takes over",
        (active, random) -> {
          active.kill();
          // About as long as a failover controller takes to notice.
          Thread.sleep(1000 + random.nextInt(2000));
          hdfs.failOver();
          active.start();
        });
    addForNameNode(
        "in safe mode",
        (active, random) -> {
          hdfs.enterSafeMode();
          Thread.sleep(HOLD_MILLIS);
          hdfs.leaveSafeMode();
        });
  }

  private void addForNameNode(String what, Harm<Server> harm) {
    add(
        "The NameNode: " + what,
        NAME_NODES,
        (random, unused) -> {
          cluster.hdfs.prepareStandby();
          Server active = cluster.hdfs.activeNameNode();
          return new Strike(List.of(active), () -> harm.to(active, random));
        });
  }

  private void addForZooKeeper(String who, int from, int to) {
    add(
        who + ": killed",
        ZOOKEEPER,
        (random, unused) -> strike(leaderFirst(random).subList(from, to), random, Faults::kill));
    add(
        who + ": frozen",
        ZOOKEEPER,
        (random, unused) ->
            freezing(leaderFirst(random).subList(from, to), span(ZOOKEEPER_HOLD_MILLIS, random)));
  }

  private List<Server> leaderFirst(Random random) throws Exception {
    List<Server> members = new ArrayList<>(cluster.ensemble.members());
    Collections.shuffle(members, random);
    Collections.swap(members, 0, members.indexOf(cluster.ensemble.awaitLeader()));
    return members;
  }

  private void add(Part role, String what, Harm<Node> harm) {
    add(
        (role == MASTERS ? "The master: " : "A region server: ") + what,
        role,
        (random, regionServer) -> {
          Node node = role == MASTERS ? cluster.activeMaster() : regionServer;
          return new Strike(List.of(node.server()), () -> harm.to(node, random));
        });
  }

  private void add(String name, Part part, Fault.Aim aim) {
    kinds.add(new Fault(name, List.of(part), false, aim));
  }

  private static Strike strike(List<Server> victims, Random random, Harm<List<Server>> harm) {
    return new Strike(victims, () -> harm.to(victims, random));
  }

  private static Strike freezing(List<Server> victims, int millis) {
    return new Strike(victims, () -> freeze(victims, millis));
  }

  private static void kill(Node node, boolean wipe, Random random) throws InterruptedException {
    node.server().kill();
    node.door().close();
    if (wipe) {
      Directories.delete(node.server().dataDirectory());
    }
    Thread.sleep(100 + random.nextInt(3000));
    node.door().listen();
    node.server().start();
  }

  private static void kill(List<Server> victims, Random random) throws InterruptedException {
    victims.forEach(Server::kill);
    Thread.sleep(random.nextInt(6000));
    victims.forEach(Server::launch);
    victims.forEach(Server::awaitReady);
  }

  private static void freeze(List<Server> victims, long millis) throws InterruptedException {
    victims.forEach(Server::freeze);
    Thread.sleep(millis);
    victims.forEach(Server::thaw);
  }

  private void freezeForLong(List<Server> victims, Random random) throws InterruptedException {
    freeze(victims, random.nextLong(longFreeze.toMillis(), 3 * longFreeze.toMillis()));
  }

  private static void cut(List<Relay> links, Random random) throws InterruptedException {
    links.forEach(Relay::cut);
    Thread.sleep(span(HOLD_MILLIS, random));
    if (random.nextInt(3) == 0) {
      links.forEach(Relay::reset);
    }
    links.forEach(Relay::mend);
  }

  private static void jumpClock(Node node, Random random) throws InterruptedException {
    int sign = random.nextBoolean() ? 1 : -1;
    for (int direction : List.of(sign, -sign)) {
      node.clock().shift(clockError(random).multipliedBy(direction));
      Thread.sleep(HOLD_MILLIS / 2);
    }
    node.clock().correct();
  }

  private static void startWithWrongClock(Node node, Random random) throws InterruptedException {
    Server server = node.server();
    server.kill();
    node.door().close();
    node.clock().shift(clockError(random).multipliedBy(random.nextBoolean() ? 1 : -1));
    Thread.sleep(500);
    node.door().listen();
    server.launch();
    Thread.sleep(HOLD_MILLIS);
    node.clock().correct();
    try {
      server.awaitReady();
    } catch (IllegalStateException failed) {
      // It may refuse to start with that clock, but has to say so.
      if (!server.process().output().contains(" clock ")) {
        throw failed;
      }
      server.start();
    }
  }

  /** Minutes, or more hours than {@link ExpiringRows} live. */
  private static Duration clockError(Random random) {
    return random.nextInt(3) == 0
        ? Duration.ofMinutes(random.nextInt(2, 60))
        : Duration.ofHours(random.nextInt(5, 48));
  }

  /** Mostly the full time. A shorter one ends while the cluster is still making up its mind. */
  private static int span(int millis, Random random) {
    return random.nextInt(5) == 0 ? random.nextInt(millis) : millis;
  }

  private static List<Server> anyOf(List<Server> servers, Random random) {
    return List.of(servers.get(random.nextInt(servers.size())));
  }
}
