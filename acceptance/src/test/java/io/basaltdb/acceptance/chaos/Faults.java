package io.basaltdb.acceptance.chaos;

import io.basaltdb.acceptance.Workers;
import io.basaltdb.acceptance.chaos.WiredCluster.Node;
import io.basaltdb.testkit.Directories;
import io.basaltdb.testkit.Relay;
import io.basaltdb.testkit.Server;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/**
 * One thread's faults, each undone before the next. They are dealt from a shuffled deck, so every
 * kind comes up once before any comes up twice. The first deck is dealt without a pause. Later
 * faults begin on a beat that all threads share, which leaves calm spells for the load to get on.
 */
final class Faults implements Workers.Step {
  /** Longer than a ZooKeeper session, so that the victim is given up for dead. */
  private static final int LONG_MILLIS = 8000;

  private interface Fault<V> {
    void strike(V victim) throws Exception;
  }

  private final Random random;
  private final int periodMillis;
  private final Map<String, Workers.Step> kinds = new TreeMap<>();
  private final List<String> deck = new ArrayList<>();
  private final Map<String, Integer> struck = new ConcurrentSkipListMap<>();

  private Faults(long seed, int periodMillis) {
    this.periodMillis = periodMillis;
    random = new Random(seed);
  }

  static Faults ofRegionServers(WiredCluster cluster, long seed, int periodMillis) {
    Faults faults = new Faults(seed, periodMillis);
    Supplier<Node> any = () -> faults.anyOf(cluster.regionServers);
    faults.addForNodes("a region server", any);
    faults.add("kill a region server and wipe its disk", any, node -> faults.kill(node, true));
    faults.add("cut a region server off from all", any, node -> faults.cut(node.links().toList()));
    faults.add(
        "lose a region server's replies",
        any,
        node -> {
          node.door().cutReplies();
          Thread.sleep(2000);
          node.door().reset();
          node.door().mend();
        });
    return faults;
  }

  static Faults ofTheRest(WiredCluster cluster, long seed, int periodMillis) {
    Faults faults = new Faults(seed, periodMillis);
    faults.addForNodes("the master", cluster::activeMaster);
    faults.addForServers("a DataNode", () -> faults.anyOf(cluster.dataNodes));
    faults.addForServers("ZooKeeper", () -> cluster.zooKeeper);
    return faults;
  }

  @Override
  public void take() throws Exception {
    if (everyKindStruck() && System.currentTimeMillis() % periodMillis > 1000) {
      Thread.sleep(100);
      return;
    }
    if (deck.isEmpty()) {
      deck.addAll(kinds.keySet());
      Collections.shuffle(deck, random);
    }
    String kind = deck.remove(0);
    Thread.sleep(500 + random.nextInt(2000));
    kinds.get(kind).take();
    struck.merge(kind, 1, Integer::sum);
  }

  boolean everyKindStruck() {
    return struck.size() == kinds.size();
  }

  int count() {
    return struck.values().stream().mapToInt(Integer::intValue).sum();
  }

  @Override
  public String toString() {
    return struck.toString();
  }

  private void addForNodes(String role, Supplier<Node> victims) {
    add("kill " + role, victims, node -> kill(node, false));
    add("freeze " + role, victims, node -> freeze(node.server()));
    // Clients still reach it, and its open log can still be written.
    add(
        "cut " + role + " off from ZooKeeper and perhaps the NameNode",
        victims,
        node -> cut(node.links().limit(1 + random.nextInt(2)).toList()));
  }

  private void addForServers(String role, Supplier<Server> victims) {
    add("freeze " + role, victims, this::freeze);
    add(
        "kill " + role,
        victims,
        server -> {
          server.kill();
          Thread.sleep(random.nextInt(3000));
          server.start();
        });
  }

  private <V> void add(String kind, Supplier<V> victims, Fault<V> fault) {
    kinds.put(
        kind,
        () -> {
          V victim = victims.get();
          Server server = victim instanceof Node node ? node.server() : (Server) victim;
          System.out.printf(
              "%s %s (%s)%n",
              LocalTime.now().truncatedTo(ChronoUnit.MILLIS),
              kind,
              server.directory().getFileName());
          if (!server.process().isAlive()) {
            throw new AssertionError("The server in " + server.directory() + " ended by itself");
          }
          fault.strike(victim);
        });
  }

  private void kill(Node node, boolean wipe) throws InterruptedException {
    node.server().kill();
    node.door().close();
    if (wipe) {
      Directories.delete(node.server().dataDirectory());
    }
    Thread.sleep(100 + random.nextInt(3000));
    node.door().listen();
    node.server().start();
  }

  private void freeze(Server server) throws InterruptedException {
    server.freeze();
    hold();
    server.thaw();
  }

  private void cut(List<Relay> links) throws InterruptedException {
    links.forEach(Relay::cut);
    hold();
    links.forEach(Relay::mend);
  }

  private void hold() throws InterruptedException {
    Thread.sleep(random.nextInt(3) == 0 ? random.nextInt(LONG_MILLIS) : LONG_MILLIS);
  }

  private <V> V anyOf(List<V> victims) {
    return victims.get(random.nextInt(victims.size()));
  }
}
