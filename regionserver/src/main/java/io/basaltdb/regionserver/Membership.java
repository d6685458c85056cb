package io.basaltdb.regionserver;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.ServerName;
import io.basaltdb.regionserver.clock.ClusterClock;
import io.basaltdb.regionserver.durable.HostOptions;
import io.basaltdb.regionserver.durable.Pools;
import io.basaltdb.regionserver.durable.RegionHost;
import io.basaltdb.server.Advertised;
import io.basaltdb.server.Settings;
import io.basaltdb.server.zk.Znodes;
import io.basaltdb.server.zk.ZooKeeperDirectory;
import io.basaltdb.store.RowSource;
import io.basaltdb.wal.DamagedDataException;
import io.basaltdb.wal.FencedException;
import io.basaltdb.wal.RootDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the process in the cluster. A server that was given up for dead drops its regions and joins
 * again under a new name, as does one whose time has to change course; one whose disk failed stops.
 *
 * <p>Threads: one thread starts and ends tenures; any may ask for the current one.
 */
final class Membership {
  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
  private static final long RETRY_MILLIS = 1000;

  private final Advertised address;
  private final HostOptions options;
  private final Duration leaseDuration;
  private final Znodes znodes;
  private final Path dataDir;
  private final RootDirectory root;
  private final CuratorFramework zooKeeper;
  private final ClusterClock clock;
  private final ExecutorService thread = Pools.upTo(1, "membership");
  private final CompletableFuture<Void> joined = new CompletableFuture<>();
  private final CompletableFuture<Void> left = new CompletableFuture<>();
  private final CompletableFuture<Void> leaving = new CompletableFuture<>();
  private volatile ServerName name;
  private volatile @Nullable Tenure tenure;
  private volatile CompletableFuture<Throwable> tenureEnd = new CompletableFuture<>();

  Membership(
      Settings settings,
      Advertised address,
      Path dataDir,
      RootDirectory root,
      CuratorFramework zooKeeper,
      ClusterClock clock) {
    this.clock = clock;
    this.address = address;
    this.options = HostOptions.forRegionServer(settings).with(clock);
    this.leaseDuration =
        Duration.ofMillis(settings.getInt("basalt.lease.millis", 2000, 100, 600_000));
    this.znodes = Znodes.from(settings);
    this.dataDir = dataDir;
    this.root = root;
    this.zooKeeper = zooKeeper;
    this.name = address.startingNow();
  }

  /** {@code onClosed} hears of each region that is no longer served. */
  void start(Consumer<RowSource> onClosed) {
    thread.execute(
        () -> {
          try {
            while (!leaving.isDone()) {
              Optional<CompletableFuture<Void>> revoked = admit();
              if (revoked.isPresent()) {
                name = address.startingAt(clock.millis());
                serveOneTenure(revoked.get(), onClosed);
              } else {
                Thread.sleep(RETRY_MILLIS);
              }
            }
            left.complete(null);
          } catch (IOException | InterruptedException | RuntimeException | Error e) {
            left.completeExceptionally(e);
            joined.completeExceptionally(e);
          }
          joined.cancel(false);
        });
    thread.shutdown();
  }

  ServerName name() {
    return name;
  }

  Optional<Tenure> tenureIfAny() {
    return Optional.ofNullable(tenure);
  }

  Tenure tenure() throws CallException {
    Tenure current = tenure;
    if (current == null) {
      throw new CallException(ErrorKind.NOT_SERVING_REGION, name + " is not in the cluster now.");
    }
    return current;
  }

  /** Completes when the server has first joined. */
  CompletableFuture<Void> joined() {
    return joined;
  }

  /** Completes after {@link #leave}, or exceptionally when the server cannot go on. */
  CompletableFuture<Void> left() {
    return left;
  }

  /** Starts to close the regions and leave for good. */
  void leave() {
    leaving.complete(null);
    tenureEnd.complete(new CancellationException());
  }

  /** Empty while the clock is off, or cannot be checked. */
  private Optional<CompletableFuture<Void>> admit() throws IOException {
    try {
      return clock.admit();
    } catch (IOException e) {
      if (!(e.getCause() instanceof KeeperException) && (!root.remote() || !joined.isDone())) {
        throw e;
      }
      LOG.warn("Cannot join the cluster yet. {}", e.getMessage());
      return Optional.empty();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Completing the end cannot fail.
  private void serveOneTenure(CompletableFuture<Void> revoked, Consumer<RowSource> onClosed)
      throws IOException, InterruptedException {
    CompletableFuture<Throwable> end = new CompletableFuture<>();
    tenureEnd = end;
    revoked.thenRun(() -> end.complete(new CancellationException()));
    try (Lease lease =
        new Lease(
            zooKeeper,
            znodes.regionServer(name.toString()),
            leaseDuration,
            () -> end.complete(new FencedException("Its znode is gone.")))) {
      // The name is used for one try only: a second could revive a znode that the master deleted.
      // The znode comes before the log, as the janitor takes a log without one for a dead server's.
      if (acquire(lease) && !leaving.isDone()) {
        serveUnder(lease, end, onClosed);
      }
    }
  }

  private void serveUnder(
      Lease lease, CompletableFuture<Throwable> end, Consumer<RowSource> onClosed)
      throws IOException, InterruptedException {
    RegionHost host;
    try {
      var logLease =
          new ServerLogLease(lease, leaseDuration, new ZooKeeperDirectory(zooKeeper, znodes));
      host = RegionHost.start(options, root, dataDir, name.toString(), logLease, end::complete);
    } catch (IOException e) {
      if (!root.remote() || !joined.isDone()) {
        throw e;
      }
      LOG.warn("Waiting for the root directory: {}", e.toString());
      Thread.sleep(RETRY_MILLIS);
      return;
    }
    Tenure current = new Tenure(name, host, lease, onClosed, options.threads());
    tenure = current;
    try {
      joined.complete(null);
      finish(current, end.join());
    } finally {
      tenure = null;
      current.abandon();
    }
  }

  private boolean acquire(Lease lease) throws InterruptedException {
    while (!leaving.isDone()) {
      if (zooKeeper.blockUntilConnected(1, TimeUnit.SECONDS)) {
        try {
          lease.acquire();
          return true;
        } catch (IOException e) {
          LOG.warn("Cannot join the cluster yet. {}", e.getMessage());
          Thread.sleep(RETRY_MILLIS);
          return false;
        }
      }
    }
    return false;
  }

  private void finish(Tenure current, Throwable reason) throws IOException {
    if (reason instanceof CancellationException) {
      current.closeRegions();
    } else if (reason instanceof FencedException || reason instanceof DamagedDataException) {
      LOG.warn("{} has lost its regions and will join again. {}", name, reason.getMessage());
    } else {
      LOG.error("{} stops, so that its regions are recovered from the log", name, reason);
      throw new IOException(reason.getMessage(), reason);
    }
  }
}
