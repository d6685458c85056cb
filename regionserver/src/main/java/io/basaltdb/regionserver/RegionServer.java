package io.basaltdb.regionserver;

import com.google.protobuf.ByteString;
import io.basaltdb.console.WebPort;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ServerName;
import io.basaltdb.regionserver.calls.ClientService;
import io.basaltdb.regionserver.calls.RegionDirectory;
import io.basaltdb.regionserver.clock.ClusterClock;
import io.basaltdb.regionserver.console.ServerConsole;
import io.basaltdb.regionserver.durable.Pools;
import io.basaltdb.regionserver.durable.RegionHost;
import io.basaltdb.regionserver.durable.ZnodeSecret;
import io.basaltdb.regionserver.region.Region;
import io.basaltdb.server.Advertised;
import io.basaltdb.server.Parts;
import io.basaltdb.server.Settings;
import io.basaltdb.server.StartException;
import io.basaltdb.server.rpc.ClientMetaService;
import io.basaltdb.server.rpc.RpcServer;
import io.basaltdb.server.zk.Znodes;
import io.basaltdb.server.zk.ZooKeeperClients;
import io.basaltdb.server.zk.ZooKeeperDirectory;
import io.basaltdb.store.RowSource;
import io.basaltdb.wal.RootDirectory;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.curator.framework.CuratorFramework;
import org.jspecify.annotations.Nullable;

/** A region server process: its port, its services and its place in the cluster. */
public final class RegionServer implements AutoCloseable {
  private static final String PORT_KEY = "hbase.regionserver.port";

  private final boolean standalone;
  private final Membership membership;
  private final Drain drain;

  private final Parts parts;

  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  private RegionServer(Settings settings, Path dataDir, Parts parts) {
    this.parts = parts;
    this.standalone = settings.standalone();
    this.drain = new Drain(settings);
    ServerAccess access = new ServerAccess(settings);
    RpcServer rpc =
        RpcServer.bind(
            settings, "regionserver", "hbase.regionserver.ipc.address", PORT_KEY, 16_020);
    parts.own(rpc);
    Advertised address =
        Advertised.of(
            settings,
            "hbase.regionserver.hostname",
            "basalt.regionserver.advertised.port",
            rpc.address());
    Optional<WebPort> web = WebPort.bind(settings, WebPort.Role.REGION_SERVER, address.host());
    web.ifPresent(parts::own);
    RootDirectory root = RegionHost.openRoot(settings, dataDir);
    parts.own(root);
    CuratorFramework zooKeeper = ZooKeeperClients.connect(settings, ZnodeSecret.of(settings, root));
    parts.own(zooKeeper);
    ClusterClock clock =
        ClusterClock.start(settings, root, zooKeeper, address.startingNow().address(), true);
    parts.own(clock);
    this.membership = new Membership(settings, address, dataDir, root, zooKeeper, clock);
    ClientService calls = new ClientService(new Directory(membership), settings);
    parts.own(calls);
    rpc.register(calls.rpc());
    ServerConsole console = new ServerConsole(settings, new ServerState(membership), calls);
    rpc.register(
        new ControlService(membership, drain, access, console, web.map(WebPort::port).orElse(0))
            .rpc());
    rpc.register(new AdminService(membership, this::stopSoon).rpc());
    rpc.register(
        ClientMetaService.create(new ZooKeeperDirectory(zooKeeper, Znodes.from(settings))));
    access.guard(rpc, membership, calls);
    rpc.start();
    web.ifPresent(port -> port.serve(console.routes(rpc, access.access())));
    membership.start(calls::regionClosed);
  }

  private record Directory(Membership membership) implements RegionDirectory {
    @Override
    public RowSource reads(ByteString regionName) throws CallException {
      return writes(regionName).reads();
    }

    @Override
    public Region writes(ByteString regionName) throws CallException {
      return membership.tenure().serving(regionName);
    }
  }

  /**
   * Binds the port and starts to join the cluster. It needs no master for that.
   *
   * @throws StartException if a setting, the port, the root directory or ZooKeeper is unusable
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome is passed on to stopped().
  public static RegionServer start(Settings settings, Path dataDir) {
    Parts parts = new Parts();
    try {
      RegionServer server = new RegionServer(settings, dataDir, parts);
      server.membership.left().whenComplete((left, failure) -> server.end(failure));
      return server;
    } catch (RuntimeException e) {
      parts.closeAll();
      throw e;
    }
  }

  /** Waits until the server is registered and takes regions. */
  public void awaitReady() {
    try {
      membership.joined().join();
    } catch (CompletionException e) {
      throw new StartException("The region server cannot start: " + e.getCause(), e);
    }
  }

  /** The present name, whose start code changes if the server has to join again. */
  public ServerName serverName() {
    return membership.name();
  }

  /** Completes when the server has stopped: exceptionally, if it was not asked to. */
  public CompletableFuture<Void> stopped() {
    return stopped;
  }

  /** Hands the regions to other servers if there are any, closes the rest, and stops. */
  @Override
  public void close() {
    Optional<Tenure> tenure = membership.tenureIfAny();
    try {
      if (!standalone && tenure.isPresent()) {
        drain.await(tenure.get().online());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    membership.leave();
    stopped.exceptionally(reportedElsewhere -> null).join();
  }

  private void stopSoon() {
    Pools.upTo(1, "stop").execute(this::close);
  }

  private void end(@Nullable Throwable failure) {
    parts.closeAll();
    if (failure == null) {
      stopped.complete(null);
    } else {
      stopped.completeExceptionally(failure);
    }
  }
}
