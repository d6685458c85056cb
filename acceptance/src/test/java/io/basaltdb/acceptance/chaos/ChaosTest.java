package io.basaltdb.acceptance.chaos;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.acceptance.QuietClient;
import io.basaltdb.acceptance.Stock;
import io.basaltdb.acceptance.Workers;
import io.basaltdb.testkit.Basalt;
import io.basaltdb.testkit.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * A cluster on HDFS under kills, freezes and partitions, while its regions change shape. The seed
 * ({@code -Dchaos.seed}) fixes the faults and their lengths, but not how threads interleave.
 */
@ExtendWith(QuietClient.class)
class ChaosTest {
  private static final long SEED = Long.getLong("chaos.seed", 1);
  private static final TableName CELLS = TableName.valueOf("cells");
  private static final long LIST_NODES = 500_000;

  /** A generator spends most of its time waiting for one region or another to come back. */
  private static final int GENERATORS = 5;

  /** The least work, and the beat on which later faults begin. */
  private record Plan(long nodes, int faults, int periodMillis, Duration limit) {}

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private final Random seeds = new Random(SEED);
  private final List<Reshaping> reshapings = new ArrayList<>();

  @Test
  void everyKindOfFault() throws Exception {
    run(new Plan(50_000, 0, 30_000, Duration.ofMinutes(8)));
  }

  @Test
  @Tag("long")
  @Timeout(value = 4, unit = TimeUnit.HOURS)
  void tenMillionNodes() throws Exception {
    run(
        new Plan(
            Long.getLong("chaos.nodes", 10_000_000),
            Integer.getInteger("chaos.faults", 200),
            Integer.getInteger("chaos.period.millis", 15_000),
            Duration.ofHours(3)));
  }

  private void run(Plan plan) throws Exception {
    System.out.printf("Chaos with -Dchaos.seed=%d; the servers' logs are in %s%n", SEED, directory);
    try (WiredCluster cluster = new WiredCluster(directory)) {
      StressTools tools = new StressTools(cluster.zooKeeper);
      cluster.start();
      try (Connection patient =
          ConnectionFactory.createConnection(Stock.tryingLong(cluster.zooKeeper, 5000))) {
        createTables(patient.getAdmin());
        List<Faults> lanes =
            List.of(
                Faults.ofRegionServers(cluster, seeds.nextLong(), plan.periodMillis),
                Faults.ofTheRest(cluster, seeds.nextLong(), plan.periodMillis));
        stress(cluster, tools, lanes, plan);
      }
      long terms = WiredCluster.lastEpoch(cluster.activeMaster());
      System.out.printf("The masters have had %d terms%n", terms);
      assertThat(terms).isGreaterThan(1);
      assertServersSound(cluster);
      cluster.killBasalt();
      assertRootSound(cluster);
    }
  }

  /** The faults go on until the last node is written, and the other clients until they end. */
  private void stress(WiredCluster cluster, StressTools tools, List<Faults> lanes, Plan plan)
      throws Exception {
    try (Workers workers = new Workers();
        Histories histories =
            new Histories(cluster.zooKeeper, CELLS, new SplittableRandom(SEED), workers)) {
      lanes.forEach(workers::repeat);
      reshapings.forEach(workers::repeat);
      workers.repeat(tools::checkAtomicityForAMinute);
      AtomicLong unclaimed = new AtomicLong(plan.nodes);
      for (int i = 0; i < GENERATORS; i++) {
        workers.repeat(
            () -> {
              long left = unclaimed.getAndAdd(-LIST_NODES);
              if (left > 0) {
                tools.generateList(Math.min(left, LIST_NODES), "keys" + left);
                System.out.printf("%s nodes after %d faults%n", tools.nodes, count(lanes));
              }
              Thread.sleep(100);
            });
      }
      workers.await(
          "the nodes are written and the faults have struck",
          plan.limit,
          () ->
              tools.nodes.get() >= plan.nodes
                  && count(lanes) >= plan.faults
                  && lanes.stream().allMatch(Faults::everyKindStruck)
                  && Stream.of(Reshaping.Change.values()).allMatch(change -> count(change) > 0));
      workers.finish();

      System.out.printf("%d faults: %s%n", count(lanes), lanes);
      Stream.of(Reshaping.Change.values()).forEach(c -> System.out.println(c + ": " + count(c)));
      System.out.printf("Calls: %s; %d counted%n", histories.census(), histories.counted());
      System.out.printf("Atomic rows: %s written, %s read%n", tools.acidWrites, tools.acidReads);
      assertThat(histories.counterErrors()).containsOnly(0L);
      assertThat(histories.unexplained()).as("histories that are not linearizable").isEmpty();
      assertThat(histories.census()).hasSize(Call.Kind.values().length + 1);
      assertThat(List.of(tools.acidWrites.get(), tools.acidReads.get())).doesNotContain(0L);
      tools.verifyLists();
    }
  }

  private void createTables(Admin admin) throws IOException {
    create(
        admin,
        StressTools.LISTS,
        StressTools.LIST_FAMILIES,
        8,
        random -> toBytes(random.nextInt()));
    create(
        admin,
        StressTools.ACID,
        StressTools.ACID_FAMILIES,
        1,
        random -> toBytes("test_row_" + (1 + random.nextInt(2))));
    create(
        admin,
        CELLS,
        new String[] {"f"},
        4,
        random ->
            toBytes(
                Histories.LETTERS.charAt(random.nextInt(Histories.LETTERS.length()))
                    + "-"
                    + random.nextInt(100)));
  }

  private void create(
      Admin admin, TableName name, String[] families, int cuts, Function<Random, byte[]> splitRows)
      throws IOException {
    var table = TableDescriptorBuilder.newBuilder(name);
    Stream.of(families).map(ColumnFamilyDescriptorBuilder::of).forEach(table::setColumnFamily);
    var rows = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    Stream.generate(() -> splitRows.apply(seeds)).limit(cuts).forEach(rows::add);
    admin.createTable(table.build(), rows.toArray(byte[][]::new));
    reshapings.add(new Reshaping(admin, name, splitRows, seeds.nextLong()));
  }

  private static int count(List<Faults> lanes) {
    return lanes.stream().mapToInt(Faults::count).sum();
  }

  private int count(Reshaping.Change change) {
    return reshapings.stream().mapToInt(table -> table.done().getOrDefault(change, 0)).sum();
  }

  private static void assertServersSound(WiredCluster cluster) throws IOException {
    for (WiredCluster.Node node : cluster.nodes().toList()) {
      assertThat(node.server().process().isAlive())
          .as("%s runs", node.server().directory())
          .isTrue();
      try (Stream<Path> files = Files.list(node.server().directory())) {
        for (Path log : files.filter(Files::isRegularFile).toList()) {
          assertThat(Files.readAllLines(log))
              .filteredOn(line -> line.matches(".*(bug in the server|DamagedDataException).*"))
              .as(log.toString())
              .isEmpty();
        }
      }
    }
  }

  private void assertRootSound(WiredCluster cluster) {
    var check = Basalt.command(List.of("check", cluster.hdfs.uri(WiredCluster.ROOT)));
    ChildProcess.start(check, directory.resolve("check.log")).awaitSuccess(Duration.ofMinutes(30));
  }
}
