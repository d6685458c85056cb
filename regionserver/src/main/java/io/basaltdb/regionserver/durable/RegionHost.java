package io.basaltdb.regionserver.durable;

import io.basaltdb.proto.Footprint;
import io.basaltdb.regionserver.region.RegionServices;
import io.basaltdb.server.FileHandles;
import io.basaltdb.server.Settings;
import io.basaltdb.server.StartException;
import io.basaltdb.server.rpc.AnswerBurst;
import io.basaltdb.store.RegionStore;
import io.basaltdb.store.StoreResources;
import io.basaltdb.store.checkpoint.Checkpoints;
import io.basaltdb.store.checkpoint.Descriptor;
import io.basaltdb.store.checkpoint.FileCache;
import io.basaltdb.store.checkpoint.Publisher;
import io.basaltdb.wal.DamagedDataException;
import io.basaltdb.wal.HLog;
import io.basaltdb.wal.LocalFiles;
import io.basaltdb.wal.LogLease;
import io.basaltdb.wal.RootDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps regions durable: one log, one memory budget and their background work. A region server has
 * one, and so has the master for its catalog.
 *
 * <p>Invariant: a region is handed out only after a checkpoint that names this log is published.
 * Threads: any; different regions open and close side by side.
 */
public final class RegionHost implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RegionHost.class);
  private static final String ROOT_KEY = "hbase.rootdir";
  private static final Duration DEAD_LOG_IDLE = Duration.ofSeconds(20);
  private static final Duration CACHED_FILE_IDLE = Duration.ofMinutes(2);
  private static final Duration REPLACED_FILE_IDLE = Duration.ofSeconds(10);
  private static final Duration STOP_WAIT = Duration.ofSeconds(5);

  private final HostOptions options;
  private final Checkpoints checkpoints;
  private final FileCache cache;
  private final FreeSpace space;
  private final StoreResources resources;
  private final WorkingCopies copies;
  private final DeadLogs deadLogs;
  private final Restorer restorer;
  private final HLog log;
  private final RegionServices services;
  private final Upkeep upkeep;
  private final List<ExecutorService> pools = new ArrayList<>();
  private final Set<DurableRegion> regions = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean abandoned = new AtomicBoolean();
  private final AtomicBoolean practised = new AtomicBoolean();
  private final Upkeep.Task rehearsal;

  private RegionHost(
      HostOptions options,
      RootDirectory root,
      Path localDir,
      String logName,
      LogLease lease,
      Consumer<Throwable> fatal)
      throws IOException {
    this.options = options;
    Path work = localDir.resolve("work");
    LocalFiles.deleteTree(work);
    StoreResources.loadNativeLibrary(Files.createDirectories(localDir.resolve("native")));
    this.checkpoints = new Checkpoints(root);
    this.cache = new FileCache(root, localDir.resolve("cache"));
    this.log = HLog.create(root, logName, options.log(), lease, fatal::accept);
    log.announceThrough(AnswerBurst::run);
    FileHandles handles = FileHandles.ofProcess();
    this.resources =
        new StoreResources(
            options.limits(),
            options.blockCacheBytes(),
            options.clock(),
            handles.forRegions(),
            handles.forTableFiles());
    this.copies = new WorkingCopies(work, resources);
    this.deadLogs = new DeadLogs(root, lease, work);
    this.restorer = new Restorer(root, cache, deadLogs, copies, logName);
    this.rehearsal = () -> Rehearsal.perform(logName, work.resolve("rehearsal"));
    this.space = new FreeSpace(localDir, root);
    Admission admission = new Admission(log, options, space);
    ExecutorService writes = Pools.upTo(options.threads(), "write");
    ScheduledExecutorService timer = Pools.timer("write-timer");
    ExecutorService folds = Pools.upTo(1, "fold");
    this.services =
        new RegionServices(
            writes,
            timer,
            folds,
            AnswerBurst::afterwards,
            admission,
            options.maxCellBytes(),
            fatal);
    this.upkeep = new Upkeep(regions, log, options, admission, cache, this::tidy);
    pools.addAll(List.of(writes, timer, folds));
  }

  /** Opens {@code hbase.rootdir}, or {@code root} under the data directory if that is unset. */
  public static RootDirectory openRoot(Settings settings, Path dataDir) {
    String location = settings.get(ROOT_KEY, dataDir.resolve("root").toString());
    return explained(location, () -> RootDirectory.open(location, settings.asMap()));
  }

  /** Opens a root for a tool, which must not create one. */
  public static RootDirectory openExistingRoot(Settings settings, String location) {
    return explained(location, () -> RootDirectory.openExisting(location, settings.asMap()));
  }

  private interface Opener {
    RootDirectory open() throws IOException;
  }

  private static RootDirectory explained(String location, Opener opener) {
    try {
      return opener.open();
    } catch (DamagedDataException | IllegalArgumentException e) {
      throw new StartException("%s (%s)".formatted(e.getMessage(), ROOT_KEY), e);
    } catch (IOException e) {
      String cause = e.toString().lines().findFirst().orElse("");
      throw new StartException(
          "Cannot use the root directory %s (%s): %s".formatted(location, ROOT_KEY, cause), e);
    }
  }

  /**
   * Starts a log under a name never used before.
   *
   * @param fatal told, perhaps more than once and on any thread, that the host must be abandoned: a
   *     {@link FencedException} if a later owner took over, a {@link DamagedDataException} if a
   *     damaged file has stopped a store, anything else if a disk failed
   */
  public static RegionHost start(
      HostOptions options,
      RootDirectory root,
      Path localDir,
      String logName,
      Consumer<Throwable> fatal)
      throws IOException {
    return start(options, root, localDir, logName, LogLease.NONE, fatal);
  }

  /** As above, with a lease that spares each write to HDFS a call to the NameNode. */
  public static RegionHost start(
      HostOptions options,
      RootDirectory root,
      Path localDir,
      String logName,
      LogLease lease,
      Consumer<Throwable> fatal)
      throws IOException {
    RegionHost host = new RegionHost(options, root, localDir, logName, lease, fatal);
    host.upkeep.start();
    return host;
  }

  /**
   * Fences earlier owners, loads, replays, flushes and publishes. If it fails the region has taken
   * no write, and the next try needs a higher epoch. This host must not hold the region already.
   * One that does not fit into the {@link #capacity} is refused.
   */
  public DurableRegion open(RegionSpec spec) throws IOException {
    if (regions.stream().anyMatch(held -> held.spec().id() == spec.id())) {
      throw new IllegalStateException(spec.info() + " is open already");
    }
    resources.budget().admit(spec.footprint());
    AtomicBoolean admitted = new AtomicBoolean(true);
    Runnable leave =
        () -> {
          if (admitted.getAndSet(false)) {
            resources.budget().release(spec.footprint());
          }
        };
    try {
      return openAdmitted(spec, leave);
    } catch (IOException | RuntimeException e) {
      leave.run();
      throw e;
    }
  }

  /** What all open regions together may take. */
  public Footprint capacity() {
    return resources.budget().capacity();
  }

  private DurableRegion openAdmitted(RegionSpec spec, Runnable leave) throws IOException {
    practised.set(true);
    Publisher publisher = checkpoints.claim(spec.id(), spec.epoch(), cache);
    RegionStore store;
    try {
      store = restorer.restore(spec, publisher);
    } catch (DamagedDataException e) {
      suspect(spec, e);
      throw e;
    }
    DurableRegion region = null;
    try {
      store.beginEpoch(spec.epoch());
      Consumer<DurableRegion> onClosed =
          closed -> {
            regions.remove(closed);
            leave.run();
          };
      region = new DurableRegion(spec, store, log, publisher, servicesFor(spec), space, onClosed);
      region.begin();
      regions.add(region);
      if (abandoned.get()) {
        throw new IOException("The server is stopping.");
      }
      return region;
    } catch (IOException | RuntimeException e) {
      if (region != null) {
        region.discardUnused();
      } else {
        store.close();
      }
      throw e;
    }
  }

  /** Brings the files of a region's newest checkpoint to local disk, if that speeds up an open. */
  public void prefetch(long regionId) throws IOException {
    if (cache.holdsCopies()) {
      Optional<Descriptor> latest = checkpoints.latest(regionId);
      if (latest.isPresent()) {
        cache.touch(latest.get());
        cache.prefetch(latest.get());
      }
    }
  }

  /** Makes the first open as quick as later ones. */
  public void rehearse() throws IOException {
    if (!practised.getAndSet(true)) {
      log.prepare();
      rehearsal.run();
    }
  }

  /** Queues a sweep or, if {@code major}, a major compaction. */
  public void compact(DurableRegion region, boolean major) {
    if (major) {
      upkeep.requestMajorCompaction(region);
    } else {
      upkeep.requestSweep(region);
    }
  }

  /** Why writes wait, or are less safe than they should be. */
  public Optional<String> logTrouble() {
    return log.trouble();
  }

  public void rollLog() {
    log.requestRoll();
  }

  /** Closes every region cleanly, side by side, and stops. What cannot close stays in the log. */
  @Override
  public void close() throws IOException {
    ExecutorService closers = Pools.upTo(options.threads(), "close");
    try {
      Pools.await(
          CompletableFuture.allOf(
              regions.stream()
                  .map(region -> Pools.call(closers, () -> close(region)))
                  .toArray(CompletableFuture<?>[]::new)));
    } finally {
      closers.shutdown();
      abandon();
    }
  }

  private static DurableRegion close(DurableRegion region) throws IOException {
    region.close();
    return region;
  }

  /** Stops as a crash would, but frees its memory and threads. Repeatable. */
  public void abandon() {
    if (abandoned.getAndSet(true)) {
      return;
    }
    log.close();
    upkeep.pools().forEach(ExecutorService::shutdownNow);
    try {
      // Its listeners fail the writes in flight, which needs the pools.
      log.awaitStopped(STOP_WAIT);
      regions.forEach(DurableRegion::discard);
      copies.close().get(STOP_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      LOG.debug("Some stores are still in use, and will close when they no longer are", e);
    } finally {
      pools.forEach(ExecutorService::shutdown);
    }
  }

  private RegionServices servicesFor(RegionSpec spec) {
    return services.withFatal(
        failure -> {
          if (failure instanceof DamagedDataException) {
            suspect(spec, failure);
          }
          services.fatal().accept(failure);
        });
  }

  /** Keeps the region's next open here from meeting the same damage unprepared. */
  private void suspect(RegionSpec spec, Throwable damage) {
    try {
      cache.suspect(spec.id());
      for (long parent : spec.parents()) {
        cache.suspect(parent);
      }
    } catch (IOException e) {
      damage.addSuppressed(e);
    }
  }

  private void tidy() throws IOException {
    resources.makeRoomForStores();
    deadLogs.evict(DEAD_LOG_IDLE);
    regions.forEach(region -> cache.touch(region.checkpoint()));
    cache.evict(CACHED_FILE_IDLE, REPLACED_FILE_IDLE);
  }
}
