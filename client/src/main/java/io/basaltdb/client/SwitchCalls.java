package io.basaltdb.client;

import io.basaltdb.proto.wire.MasterWire;
import java.util.concurrent.CompletableFuture;

/** The administrative calls that run the balancer and set the master's switches. */
final class SwitchCalls {
  private final Cluster cluster;

  SwitchCalls(Cluster cluster) {
    this.cluster = cluster;
  }

  CompletableFuture<Boolean> balance() {
    return cluster
        .callMaster(
            "Balance",
            MasterWire.BalanceRequest.newBuilder().build(),
            MasterWire.BalanceResponse.parser())
        .thenApply(reply -> reply.getBalancerRan());
  }

  CompletableFuture<Boolean> balancerSwitch(boolean on, boolean synchronous) {
    return cluster
        .callMaster(
            "SetBalancerRunning",
            MasterWire.SetBalancerRunningRequest.newBuilder()
                .setOn(on)
                .setSynchronous(synchronous)
                .build(),
            MasterWire.SetBalancerRunningResponse.parser())
        .thenApply(reply -> reply.getPrevBalanceValue());
  }

  CompletableFuture<Boolean> isBalancerEnabled() {
    return cluster
        .callMaster(
            "IsBalancerEnabled",
            MasterWire.IsBalancerEnabledRequest.newBuilder().build(),
            MasterWire.IsBalancerEnabledResponse.parser())
        .thenApply(reply -> reply.getEnabled());
  }

  CompletableFuture<Boolean> splitSwitch(boolean on, boolean synchronous) {
    return setSwitch(MasterWire.MasterSwitchType.SPLIT, on, synchronous);
  }

  CompletableFuture<Boolean> mergeSwitch(boolean on, boolean synchronous) {
    return setSwitch(MasterWire.MasterSwitchType.MERGE, on, synchronous);
  }

  CompletableFuture<Boolean> isSplitEnabled() {
    return isOn(MasterWire.MasterSwitchType.SPLIT);
  }

  CompletableFuture<Boolean> isMergeEnabled() {
    return isOn(MasterWire.MasterSwitchType.MERGE);
  }

  private CompletableFuture<Boolean> setSwitch(
      MasterWire.MasterSwitchType type, boolean on, boolean synchronous) {
    return cluster
        .callMaster(
            "SetSplitOrMergeEnabled",
            MasterWire.SetSplitOrMergeEnabledRequest.newBuilder()
                .addSwitchTypes(type)
                .setEnabled(on)
                .setSynchronous(synchronous)
                .build(),
            MasterWire.SetSplitOrMergeEnabledResponse.parser())
        .thenApply(reply -> reply.getPrevValue(0));
  }

  private CompletableFuture<Boolean> isOn(MasterWire.MasterSwitchType type) {
    return cluster
        .callMaster(
            "IsSplitOrMergeEnabled",
            MasterWire.IsSplitOrMergeEnabledRequest.newBuilder().setSwitchType(type).build(),
            MasterWire.IsSplitOrMergeEnabledResponse.parser())
        .thenApply(reply -> reply.getEnabled());
  }
}
