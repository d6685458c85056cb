package io.basaltdb.master;

import io.basaltdb.master.admin.AdminContext;
import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.CatalogStore;
import io.basaltdb.master.plan.StandbyRing;
import io.basaltdb.master.servers.ServerWatch;
import io.basaltdb.master.upkeep.AutoBalancer;
import io.basaltdb.master.upkeep.AutoSplitter;
import io.basaltdb.master.upkeep.Chore;
import io.basaltdb.master.upkeep.Janitor;
import io.basaltdb.master.upkeep.SnapshotTaker;
import io.basaltdb.proto.ServerName;
import io.basaltdb.regionserver.clock.ClusterClock;
import io.basaltdb.server.Countdown;
import io.basaltdb.server.Settings;
import io.basaltdb.wal.FencedException;
import io.basaltdb.wal.RootDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One spell as the active master, from winning the election to stopping or being deposed.
 *
 * <p>Threads: {@link #serve} becomes the master's loop; the other methods suit any thread.
 */
final class Term {
  private static final Logger LOG = LoggerFactory.getLogger(Term.class);
  private static final Duration CONFIRM_PERIOD = Duration.ofMillis(500);
  private static final Duration SNAPSHOT_PERIOD = Duration.ofMillis(100);
  private static final Duration PLANNING_PERIOD = Duration.ofSeconds(2);

  /** What all of a process's terms share. */
  record Seat(
      Settings settings,
      MasterOptions options,
      ServerName self,
      RootDirectory root,
      Path dataDirectory,
      Election election,
      ClusterClock clock,
      Janitor.Registry registry) {}

  private final Seat seat;
  private final Semaphore wakeUps = new Semaphore(0);

  /** Holds the cause, unless the term was asked to stop. */
  private final CompletableFuture<Optional<Throwable>> ending = new CompletableFuture<>();

  private volatile @Nullable AdminContext context;
  private volatile BooleanSupplier confirmed = () -> false;

  Term(Seat seat) {
    this.seat = seat;
  }

  /** Empty unless it serves, and ZooKeeper said so too recently for a successor to be elected. */
  Optional<AdminContext> context() {
    return confirmed.getAsBoolean() && !ending.isDone()
        ? Optional.ofNullable(context)
        : Optional.empty();
  }

  void stop() {
    ending.complete(Optional.empty());
    wakeUps.release();
  }

  /** Returns after {@link #stop}. Any other end is an exception: a FencedException if deposed. */
  void serve(Consumer<AdminContext> onServing) throws IOException, InterruptedException {
    long epoch = MasterEpochs.claim(seat.root(), seat.self());
    CatalogStore store =
        CatalogStore.open(
            seat.settings(), seat.root(), seat.dataDirectory(), epoch, seat.clock(), this::fail);
    try {
      serve(epoch, store, onServing);
    } catch (IOException | RuntimeException | InterruptedException e) {
      fail(e);
    }
    Optional<Throwable> cause = ending.join();
    if (cause.isEmpty()) {
      store.close();
      return;
    }
    store.abandon();
    throw cause.get() instanceof IOException failure ? failure : new IOException(cause.get());
  }

  private void serve(long epoch, CatalogStore store, Consumer<AdminContext> onServing)
      throws IOException, InterruptedException {
    MasterOptions options = seat.options();
    Catalog catalog = store.load();
    List<Chore> chores = new ArrayList<>();
    ServerWatch.Options watching =
        new ServerWatch.Options(
            epoch,
            options.lease(),
            options.settling(),
            seat.root().remote(),
            options.tls().orElse(null));
    try (ServerWatch servers =
        new ServerWatch(seat.election(), watching, seat.clock()::millis, wakeUps::release)) {
      servers.setGrants(catalog.grants());
      servers.start();
      Announcer announcer = new Announcer(seat.election(), options.znodes());
      MasterLoop loop =
          new MasterLoop(
              store,
              catalog,
              servers,
              seat.clock()::millis,
              wakeUps,
              ending::isDone,
              stored -> {
                servers.setGrants(stored.grants());
                announcer.announceTables(stored);
              });
      AdminContext serving = new AdminContext(loop, servers, store::logTrouble);
      confirm();
      context = serving;
      announcer.announceMaster(catalog, seat.self());
      startChores(chores, epoch, serving);
      LOG.info("{} is the active master, in epoch {}", seat.self(), epoch);
      onServing.accept(serving);
      loop.run();
    } finally {
      chores.forEach(Chore::close);
    }
  }

  private void startChores(List<Chore> chores, long epoch, AdminContext master) {
    MasterOptions options = seat.options();
    chores.add(Chore.startPunctual("election-check", CONFIRM_PERIOD, this::confirm));
    chores.add(
        Chore.start("splitter", PLANNING_PERIOD, new AutoSplitter(master, options.splits())));
    chores.add(
        Chore.start(
            "balancer", PLANNING_PERIOD, new AutoBalancer(master, options.balancerPeriod())));
    chores.add(
        Chore.start(
            "janitor",
            options.janitorPeriod(),
            new Janitor(seat.root(), master.keeper(), seat.registry(), epoch)));
    chores.add(
        Chore.start(
            "snapshot-taker",
            SNAPSHOT_PERIOD,
            new SnapshotTaker(seat.root(), master.keeper(), seat.clock())));
    if (seat.root().remote()) {
      ServerWatch servers = master.servers();
      chores.add(
          Chore.start(
              "standby-planner",
              PLANNING_PERIOD,
              () -> servers.setStandbys(StandbyRing.plan(master.catalog(), servers.view()))));
    }
  }

  private void confirm() throws IOException {
    Countdown asked = Countdown.startingNow();
    OptionalInt sessionMillis = seat.election().confirm();
    if (sessionMillis.isPresent()) {
      confirmed = () -> asked.isWithin(sessionMillis.getAsInt());
    } else {
      fail(new FencedException("This master's znode is gone"));
    }
  }

  private void fail(Throwable cause) {
    ending.complete(Optional.of(cause));
    wakeUps.release();
  }
}
