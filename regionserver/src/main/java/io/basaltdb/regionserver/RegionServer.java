package io.basaltdb.regionserver;

import com.google.protobuf.ByteString;
import io.basaltdb.console.WebPort;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ServerName;
import io.basaltdb.regionserver.calls.ClientService;
import io.basaltdb.regionserver.calls.RegionDirectory;
import io.basaltdb.regionserver.console.ServerConsole;
import io.basaltdb.regionserver.durable.Pools;
import io.basaltdb.regionserver.durable.RegionHost;
import io.basaltdb.regionserver.durable.ZnodeSecret;
import io.basaltdb.regionserver.region.Region;
import io.basaltdb.server.Advertised;
import io.basaltdb.server.Settings;
import io.basaltdb.server.StartException;
import io.basaltdb.server.rpc.ClientMetaService;
import io.basaltdb.server.rpc.RpcOptions;
import io.basaltdb.server.rpc.RpcServer;
import io.basaltdb.server.security.ServerTls;
import io.basaltdb.server.zk.Znodes;
import io.basaltdb.server.zk.ZooKeeperClients;
import io.basaltdb.server.zk.ZooKeeperDirectory;
import io.basaltdb.store.RowSource;
import io.basaltdb.wal.RootDirectory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.curator.framework.CuratorFramework;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A region server process: its port, its services and its place in the cluster. */
public final class RegionServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RegionServer.class);
  private static final String PORT_KEY = "hbase.regionserver.port";

  private final boolean standalone;
  private final Membership membership;
  private final Drain drain;

  /** Closed last to first. */
  private final Deque<AutoCloseable> parts;

  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  private RegionServer(Settings settings, Path dataDir, Deque<AutoCloseable> parts) {
    this.parts = parts;
    this.standalone = settings.standalone();
    this.drain = new Drain(settings);
    ServerAccess access = new ServerAccess(settings);
    RpcServer rpc = bind(settings);
    parts.push(rpc);
    Advertised address =
        Advertised.of(
            settings,
            "hbase.regionserver.hostname",
            "basalt.regionserver.advertised.port",
            rpc.address());
    Optional<WebPort> web = WebPort.bind(settings, WebPort.Role.REGION_SERVER, address.host());
    web.ifPresent(parts::push);
    RootDirectory root = RegionHost.openRoot(settings, dataDir);
    parts.push(root);
    CuratorFramework zooKeeper = ZooKeeperClients.connect(settings, ZnodeSecret.of(settings, root));
    parts.push(zooKeeper);
    this.membership = new Membership(settings, address, dataDir, root, zooKeeper);
    ClientService calls = new ClientService(new Directory(membership), settings);
    parts.push(calls);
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
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      RegionServer server = new RegionServer(settings, dataDir, parts);
      server.membership.left().whenComplete((left, failure) -> server.end(failure));
      return server;
    } catch (RuntimeException e) {
      closeAll(parts);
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
    closeAll(parts);
    if (failure == null) {
      stopped.complete(null);
    } else {
      stopped.completeExceptionally(failure);
    }
  }

  private static RpcServer bind(Settings settings) {
    InetSocketAddress address =
        settings.listenAddress("hbase.regionserver.ipc.address", PORT_KEY, 16020);
    try {
      return RpcServer.bind(
          RpcOptions.of("regionserver", address, settings), ServerTls.from(settings));
    } catch (IOException e) {
      throw StartException.cannotListen(address, PORT_KEY, e);
    }
  }

  private static void closeAll(Deque<AutoCloseable> parts) {
    for (AutoCloseable part : parts) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn("Cannot close {}", part, e);
      }
    }
  }
}
