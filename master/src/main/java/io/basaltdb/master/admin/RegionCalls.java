package io.basaltdb.master.admin;

import com.google.protobuf.ByteString;
import io.basaltdb.client.rpc.Futures;
import io.basaltdb.master.admin.Procedures.Nonce;
import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.plan.Balancer;
import io.basaltdb.master.servers.ServerLink;
import io.basaltdb.master.wire.CatalogWire.Header;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.RegionInfo;
import io.basaltdb.proto.ServerName;
import io.basaltdb.proto.wire.CommonWire.RegionSpecifier;
import io.basaltdb.proto.wire.MasterWire.AssignRegionRequest;
import io.basaltdb.proto.wire.MasterWire.AssignRegionResponse;
import io.basaltdb.proto.wire.MasterWire.BalanceRequest;
import io.basaltdb.proto.wire.MasterWire.BalanceResponse;
import io.basaltdb.proto.wire.MasterWire.DispatchMergingRegionsRequest;
import io.basaltdb.proto.wire.MasterWire.DispatchMergingRegionsResponse;
import io.basaltdb.proto.wire.MasterWire.IsBalancerEnabledRequest;
import io.basaltdb.proto.wire.MasterWire.IsBalancerEnabledResponse;
import io.basaltdb.proto.wire.MasterWire.IsSplitOrMergeEnabledRequest;
import io.basaltdb.proto.wire.MasterWire.IsSplitOrMergeEnabledResponse;
import io.basaltdb.proto.wire.MasterWire.MasterSwitchType;
import io.basaltdb.proto.wire.MasterWire.MergeTableRegionsRequest;
import io.basaltdb.proto.wire.MasterWire.MergeTableRegionsResponse;
import io.basaltdb.proto.wire.MasterWire.MoveRegionRequest;
import io.basaltdb.proto.wire.MasterWire.MoveRegionResponse;
import io.basaltdb.proto.wire.MasterWire.SetBalancerRunningRequest;
import io.basaltdb.proto.wire.MasterWire.SetBalancerRunningResponse;
import io.basaltdb.proto.wire.MasterWire.SetSplitOrMergeEnabledRequest;
import io.basaltdb.proto.wire.MasterWire.SetSplitOrMergeEnabledResponse;
import io.basaltdb.proto.wire.MasterWire.SplitTableRegionRequest;
import io.basaltdb.proto.wire.MasterWire.SplitTableRegionResponse;
import io.basaltdb.proto.wire.MasterWire.UnassignRegionRequest;
import io.basaltdb.proto.wire.MasterWire.UnassignRegionResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The methods of MasterService that split, merge, move and balance regions. */
final class RegionCalls {
  private static final Duration BALANCE_WAIT = Duration.ofSeconds(45);

  private RegionCalls() {}

  static void register(MasterService service) {
    service.procedure(
        "SplitRegion",
        SplitTableRegionRequest.parser(),
        request -> new Nonce(request.getNonceGroup(), request.getNonce()),
        (master, request) -> split(master, request),
        id -> SplitTableRegionResponse.newBuilder().setProcId(id));
    service.procedure(
        "MergeTableRegions",
        MergeTableRegionsRequest.parser(),
        request -> new Nonce(request.getNonceGroup(), request.getNonce()),
        (master, request) ->
            RegionOperations.merge(request.getRegionList(), master.servers().view()),
        id -> MergeTableRegionsResponse.newBuilder().setProcId(id));

    service.awaited(
        "DispatchMergingRegions",
        DispatchMergingRegionsRequest.parser(),
        (master, request) ->
            RegionOperations.merge(
                List.of(request.getRegionA(), request.getRegionB()), master.servers().view()),
        DispatchMergingRegionsResponse.getDefaultInstance());
    service.awaited(
        "MoveRegion",
        MoveRegionRequest.parser(),
        (master, request) ->
            RegionOperations.move(
                request.getRegion(),
                request.hasDestServerName()
                    ? Optional.of(ServerName.fromWire(request.getDestServerName()))
                    : Optional.empty(),
                master.servers().view()),
        MoveRegionResponse.getDefaultInstance());
    service.awaited(
        "AssignRegion",
        AssignRegionRequest.parser(),
        (master, request) -> RegionOperations.assign(request.getRegion()),
        AssignRegionResponse.getDefaultInstance());
    service.awaited(
        "UnassignRegion",
        UnassignRegionRequest.parser(),
        (master, request) -> RegionOperations.unassign(request.getRegion()),
        UnassignRegionResponse.getDefaultInstance());
    service.later("Balance", BalanceRequest.parser(), RegionCalls::balance);
    registerSwitches(service);
  }

  private static void registerSwitches(MasterService service) {
    service.query(
        "IsBalancerEnabled",
        IsBalancerEnabledRequest.parser(),
        (master, request) ->
            IsBalancerEnabledResponse.newBuilder()
                .setEnabled(master.catalog().header().getBalancerOn()));
    service.later(
        "SetBalancerRunning",
        SetBalancerRunningRequest.parser(),
        (master, request) -> master.keeper().submit(edit -> switchBalancer(edit, request.getOn())));
    service.query(
        "IsSplitOrMergeEnabled",
        IsSplitOrMergeEnabledRequest.parser(),
        (master, request) ->
            IsSplitOrMergeEnabledResponse.newBuilder()
                .setEnabled(isOn(master.catalog().header(), request.getSwitchType())));
    service.later(
        "SetSplitOrMergeEnabled",
        SetSplitOrMergeEnabledRequest.parser(),
        (master, request) -> master.keeper().submit(edit -> switchSplitOrMerge(edit, request)));
  }

  /** With no row given, it waits for the region's server to find the middle of its data. */
  private static Operation split(AdminContext master, SplitTableRegionRequest request)
      throws IOException {
    RegionSpecifier target = RegionInfo.fromWire(request.getRegionInfo()).specifier();
    boolean repeat =
        new Nonce(request.getNonceGroup(), request.getNonce()).findIn(master.catalog()).isPresent();
    if (repeat || !request.getSplitRow().isEmpty()) {
      return RegionOperations.split(target, request.getSplitRow());
    }
    RegionEntry region = RegionOperations.splittable(master.catalog(), target);
    ServerLink owner = master.servers().link(region.owner());
    Optional<ByteString> row =
        Futures.await(
            owner.checkpoint(region, false).thenCompose(done -> owner.findSplitRow(region, false)));
    if (row.isEmpty()) {
      throw new CallException(
          ErrorKind.DO_NOT_RETRY,
          "Region " + region.info() + " holds too little to find its middle. Name a split row.");
    }
    return RegionOperations.split(target, row.get());
  }

  private static CompletableFuture<BalanceResponse> balance(
      AdminContext master, BalanceRequest request) {
    if (!request.getDryRun() && !master.catalog().header().getBalancerOn()) {
      return CompletableFuture.completedFuture(
          BalanceResponse.newBuilder().setBalancerRan(false).build());
    }
    List<Balancer.Move> moves = Balancer.plan(master.catalog(), master.servers().view());
    BalanceResponse.Builder reply =
        BalanceResponse.newBuilder().setBalancerRan(true).setMovesCalculated(moves.size());
    if (request.getDryRun()) {
      return CompletableFuture.completedFuture(reply.build());
    }
    return master
        .keeper()
        .submit(edit -> Balancer.begin(edit, moves))
        .thenCompose(
            begun ->
                master
                    .keeper()
                    .awaitAtMost(
                        BALANCE_WAIT,
                        catalog -> moves.stream().allMatch(move -> move.over(catalog)))
                    .thenApply(catalog -> reply.setMovesExecuted(begun).build()));
  }

  private static SetBalancerRunningResponse switchBalancer(CatalogEdit edit, boolean on) {
    boolean before = edit.catalog().header().getBalancerOn();
    edit.changeHeader(next -> next.setBalancerOn(on));
    return SetBalancerRunningResponse.newBuilder().setPrevBalanceValue(before).build();
  }

  private static SetSplitOrMergeEnabledResponse switchSplitOrMerge(
      CatalogEdit edit, SetSplitOrMergeEnabledRequest request) {
    SetSplitOrMergeEnabledResponse.Builder reply = SetSplitOrMergeEnabledResponse.newBuilder();
    boolean on = request.getEnabled();
    for (MasterSwitchType type : request.getSwitchTypesList()) {
      reply.addPrevValue(isOn(edit.catalog().header(), type));
      edit.changeHeader(
          next -> type == MasterSwitchType.SPLIT ? next.setSplitsOn(on) : next.setMergesOn(on));
    }
    return reply.build();
  }

  private static boolean isOn(Header header, MasterSwitchType type) {
    return type == MasterSwitchType.SPLIT ? header.getSplitsOn() : header.getMergesOn();
  }
}
