package io.basaltdb.master.servers;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.basaltdb.client.rpc.RpcConnection;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.catalog.TableEntry;
import io.basaltdb.proto.ServerName;
import io.basaltdb.proto.Tls;
import io.basaltdb.server.security.Grants;
import io.basaltdb.server.wire.ClusterWire.Activity;
import io.basaltdb.server.wire.ClusterWire.ActivityRequest;
import io.basaltdb.server.wire.ClusterWire.Assignment;
import io.basaltdb.server.wire.ClusterWire.Authority;
import io.basaltdb.server.wire.ClusterWire.CheckpointRequest;
import io.basaltdb.server.wire.ClusterWire.CloseRequest;
import io.basaltdb.server.wire.ClusterWire.Done;
import io.basaltdb.server.wire.ClusterWire.FamilyId;
import io.basaltdb.server.wire.ClusterWire.FindSplitRowRequest;
import io.basaltdb.server.wire.ClusterWire.FindSplitRowResponse;
import io.basaltdb.server.wire.ClusterWire.GrantList;
import io.basaltdb.server.wire.ClusterWire.OpenRequest;
import io.basaltdb.server.wire.ClusterWire.OpenResponse;
import io.basaltdb.server.wire.ClusterWire.ReportRequest;
import io.basaltdb.server.wire.ClusterWire.ReportResponse;
import io.basaltdb.server.wire.ClusterWire.StoredSchema;
import io.basaltdb.server.wire.ClusterWire.WarmRequest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls of cluster.proto, to one run of one region server.
 *
 * <p>Threads: any. Futures complete on the connection's thread, which must not wait.
 */
public final class ServerLink implements AutoCloseable {
  private static final Duration REPORT_TIMEOUT = Duration.ofSeconds(3);

  /** A command that takes longer is sent again, and the copy joins the first. */
  private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(1);

  private static final Duration WARM_TIMEOUT = Duration.ofMinutes(15);

  private final RpcConnection connection;
  private final Authority authority;
  private final Supplier<Grants> grants;
  private volatile long confirmedGrantsVersion;

  ServerLink(ServerName server, long masterEpoch, @Nullable Tls tls, Supplier<Grants> grants) {
    this.grants = grants;
    connection = new RpcConnection(server.host(), server.port(), "RegionControlService", tls);
    authority =
        Authority.newBuilder().setMasterEpoch(masterEpoch).setServer(server.toWire()).build();
  }

  /** Gives the reason if the open failed for good. */
  public CompletableFuture<Optional<String>> open(
      TableEntry table, RegionEntry region, long serveAfterMillis) {
    StoredSchema.Builder schema = StoredSchema.newBuilder().setTable(table.schema().toWire());
    table
        .familyIds()
        .forEach((name, id) -> schema.addFamilyIds(FamilyId.newBuilder().setName(name).setId(id)));
    OpenRequest.Builder request =
        OpenRequest.newBuilder()
            .setAuthority(authority)
            .setRegion(region.info().toWire())
            .setEpoch(region.epoch())
            .setSchema(schema)
            .addAllParents(region.status().getParentsList())
            .setMustExist(region.status().hasOpenedMillis())
            .setServeAfterMillis(Math.toIntExact(serveAfterMillis));
    // A new table or family must not be served under the grants of a dropped one of its name.
    unconfirmedGrants().ifPresent(request::setGrants);
    return command("Open", request, OpenResponse.parser())
        .thenApply(reply -> Optional.of(reply.getFailure()).filter(text -> reply.hasFailure()));
  }

  public CompletableFuture<Done> closeRegion(RegionEntry region) {
    CloseRequest.Builder request =
        CloseRequest.newBuilder().setAuthority(authority).setAssignment(assignment(region));
    if (!region.merging()) {
      region.destination().ifPresent(server -> request.setDestination(server.toWire()));
    }
    return command("Close", request, Done.parser());
  }

  public CompletableFuture<Done> checkpoint(RegionEntry region, boolean beforeClose) {
    CheckpointRequest.Builder request =
        CheckpointRequest.newBuilder()
            .setAuthority(authority)
            .setAssignment(assignment(region))
            .setBeforeClose(beforeClose);
    return command("Checkpoint", request, Done.parser());
  }

  public CompletableFuture<Done> warm(RegionEntry region) {
    WarmRequest request =
        WarmRequest.newBuilder().setAuthority(authority).setRegionId(region.id()).build();
    return connection.call("Warm", request, Done.parser(), WARM_TIMEOUT);
  }

  public CompletableFuture<Optional<ByteString>> findSplitRow(RegionEntry region, boolean byLoad) {
    FindSplitRowRequest.Builder request =
        FindSplitRowRequest.newBuilder()
            .setAuthority(authority)
            .setAssignment(assignment(region))
            .setByLoad(byLoad);
    return command("FindSplitRow", request, FindSplitRowResponse.parser())
        .thenApply(reply -> Optional.of(reply.getRow()).filter(row -> !row.isEmpty()));
  }

  public CompletableFuture<Activity> takeActivity() {
    ActivityRequest request = ActivityRequest.newBuilder().setAuthority(authority).build();
    return connection.call("TakeActivity", request, Activity.parser(), REPORT_TIMEOUT);
  }

  CompletableFuture<ReportResponse> report(int otherServers, List<Long> standbyRegionIds) {
    ReportRequest.Builder request =
        ReportRequest.newBuilder()
            .setAuthority(authority)
            .setOtherServers(otherServers)
            .addAllStandbyRegionIds(standbyRegionIds);
    unconfirmedGrants().ifPresent(request::setGrants);
    return connection
        .call("Report", request.build(), ReportResponse.parser(), REPORT_TIMEOUT)
        .thenApply(
            report -> {
              confirmedGrantsVersion = report.getGrantsVersion();
              return report;
            });
  }

  @Override
  public void close() {
    connection.close();
  }

  private Optional<GrantList> unconfirmedGrants() {
    return Optional.of(grants.get())
        .filter(all -> all.version() > confirmedGrantsVersion)
        .map(Grants::toWire);
  }

  private <T> CompletableFuture<T> command(
      String method, MessageLite.Builder request, Parser<T> reply) {
    return connection.call(method, request.build(), reply, COMMAND_TIMEOUT);
  }

  private static Assignment.Builder assignment(RegionEntry region) {
    return Assignment.newBuilder().setRegionId(region.id()).setEpoch(region.epoch());
  }
}
