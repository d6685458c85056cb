package io.basaltdb.client;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.MasterWire;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The administrative calls about snapshots. */
final class SnapshotCalls {
  private final Cluster cluster;
  private final Meta meta;
  private final Procedures procedures;

  SnapshotCalls(Cluster cluster) {
    this.cluster = cluster;
    meta = new Meta(cluster);
    procedures = new Procedures(cluster);
  }

  CompletableFuture<Void> snapshot(String name, TableName table) {
    return procedures.run(
        "Snapshot",
        MasterWire.SnapshotRequest.newBuilder()
            .setSnapshot(snapshotNamed(name).setTable(table.toString())),
        MasterWire.SnapshotResponse.parser(),
        MasterWire.SnapshotResponse::getProcId);
  }

  CompletableFuture<List<SnapshotDescription>> listSnapshots() {
    return cluster
        .callMaster(
            "GetCompletedSnapshots",
            MasterWire.GetCompletedSnapshotsRequest.getDefaultInstance(),
            MasterWire.GetCompletedSnapshotsResponse.parser())
        .thenApply(
            reply ->
                reply.getSnapshotsList().stream()
                    .map(
                        wire ->
                            new SnapshotDescription(
                                wire.getName(),
                                TableName.valueOf(wire.getTable()),
                                wire.getCreationTime()))
                    .toList());
  }

  CompletableFuture<Void> cloneSnapshot(String name, TableName table) {
    // The wire has one call for both, and would restore over a disabled table of that name.
    return meta.state(table)
        .thenCompose(
            state ->
                state.isPresent()
                    ? failedFuture(new TableExistsException("Table " + table + " already exists"))
                    : restoreAs(name, table));
  }

  CompletableFuture<Void> restoreSnapshot(String name) {
    return listSnapshots()
        .thenCompose(
            all ->
                all.stream()
                    .filter(snapshot -> snapshot.name().equals(name))
                    .findFirst()
                    .map(snapshot -> restoreIfDisabled(name, snapshot.tableName()))
                    .orElseGet(
                        () ->
                            failedFuture(
                                new SnapshotDoesNotExistException(
                                    "There is no snapshot " + name))));
  }

  /** HBase refuses an enabled table with an exception that would be retried. */
  private CompletableFuture<Void> restoreIfDisabled(String name, TableName table) {
    return meta.state(table)
        .thenCompose(
            state ->
                state.equals(Optional.of(CommonWire.TableState.State.ENABLED))
                    ? failedFuture(
                        new TableNotDisabledException(
                            "Table " + table + " is enabled. Disable it first."))
                    : restoreAs(name, table));
  }

  private CompletableFuture<Void> restoreAs(String name, TableName table) {
    return procedures.run(
        "RestoreSnapshot",
        MasterWire.RestoreSnapshotRequest.newBuilder()
            .setSnapshot(snapshotNamed(name).setTable(table.toString())));
  }

  CompletableFuture<Void> deleteSnapshot(String name) {
    return cluster
        .callMaster(
            "DeleteSnapshot",
            MasterWire.DeleteSnapshotRequest.newBuilder().setSnapshot(snapshotNamed(name)).build(),
            MasterWire.DeleteSnapshotResponse.parser())
        .thenRun(() -> {});
  }

  private static MasterWire.SnapshotDescription.Builder snapshotNamed(String name) {
    return MasterWire.SnapshotDescription.newBuilder().setName(name);
  }
}
