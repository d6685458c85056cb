package io.basaltdb.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.MasterWire;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The administrative calls that list, describe and change tables. */
final class TableCalls {
  private final Cluster cluster;
  private final Meta meta;
  private final Procedures procedures;

  TableCalls(Cluster cluster) {
    this.cluster = cluster;
    meta = new Meta(cluster);
    procedures = new Procedures(cluster);
  }

  CompletableFuture<Boolean> tableExists(TableName table) {
    return meta.state(table).thenApply(Optional::isPresent);
  }

  CompletableFuture<Boolean> isTableEnabled(TableName table) {
    return isIn(table, CommonWire.TableState.State.ENABLED);
  }

  CompletableFuture<Boolean> isTableDisabled(TableName table) {
    return isIn(table, CommonWire.TableState.State.DISABLED);
  }

  private CompletableFuture<Boolean> isIn(TableName table, CommonWire.TableState.State wanted) {
    return meta.state(table)
        .thenCompose(
            state ->
                state.isEmpty()
                    ? failedFuture(Meta.notFound(table))
                    : completedFuture(state.get() == wanted));
  }

  CompletableFuture<Boolean> isTableAvailable(TableName table) {
    return meta.state(table)
        .thenCompose(
            state ->
                state.equals(Optional.of(CommonWire.TableState.State.ENABLED))
                    ? meta.list(table)
                        .thenApply(
                            all -> all.stream().allMatch(location -> location.serverName() != null))
                    : completedFuture(false));
  }

  CompletableFuture<List<TableName>> listTableNames(Pattern pattern, boolean includeSystemTables) {
    return cluster
        .callMaster(
            "GetTableNames",
            MasterWire.GetTableNamesRequest.newBuilder()
                .setRegex(pattern.pattern())
                .setIncludeSysTables(includeSystemTables)
                .build(),
            MasterWire.GetTableNamesResponse.parser())
        .thenApply(reply -> reply.getTableNamesList().stream().map(TableName::fromWire).toList());
  }

  CompletableFuture<List<TableName>> listTableNamesByNamespace(String namespace) {
    return cluster
        .callMaster(
            "ListTableNamesByNamespace",
            MasterWire.ListTableNamesByNamespaceRequest.newBuilder()
                .setNamespaceName(namespace)
                .build(),
            MasterWire.ListTableNamesByNamespaceResponse.parser())
        .thenApply(reply -> reply.getTableNameList().stream().map(TableName::fromWire).toList());
  }

  CompletableFuture<List<HTableDescriptor>> listTableDescriptors(Pattern pattern) {
    return cluster
        .callMaster(
            "GetTableDescriptors",
            MasterWire.GetTableDescriptorsRequest.newBuilder().setRegex(pattern.pattern()).build(),
            MasterWire.GetTableDescriptorsResponse.parser())
        .thenApply(
            reply -> reply.getTableSchemaList().stream().map(HTableDescriptor::new).toList());
  }

  CompletableFuture<List<HTableDescriptor>> listTableDescriptorsByNamespace(String namespace) {
    return cluster
        .callMaster(
            "ListTableDescriptorsByNamespace",
            MasterWire.ListTableDescriptorsByNamespaceRequest.newBuilder()
                .setNamespaceName(namespace)
                .build(),
            MasterWire.ListTableDescriptorsByNamespaceResponse.parser())
        .thenApply(
            reply -> reply.getTableSchemaList().stream().map(HTableDescriptor::new).toList());
  }

  CompletableFuture<HTableDescriptor> getTableDescriptor(TableName table) {
    return cluster
        .callMaster(
            "GetTableDescriptors",
            MasterWire.GetTableDescriptorsRequest.newBuilder()
                .addTableNames(table.toWire())
                .setIncludeSysTables(true)
                .build(),
            MasterWire.GetTableDescriptorsResponse.parser())
        .thenCompose(
            reply ->
                reply.getTableSchemaCount() == 0
                    ? failedFuture(Meta.notFound(table))
                    : completedFuture(new HTableDescriptor(reply.getTableSchema(0))));
  }

  CompletableFuture<Void> createTable(HTableDescriptor table, byte @Nullable [][] splitKeys) {
    List<ByteString> keys =
        Stream.ofNullable(splitKeys)
            .flatMap(Arrays::stream)
            .sorted(Bytes.BYTES_COMPARATOR)
            .map(ByteString::copyFrom)
            .toList();
    if (keys.contains(ByteString.EMPTY) || new HashSet<>(keys).size() < keys.size()) {
      throw new IllegalArgumentException(
          "Split keys must differ from each other, and none may be empty");
    }
    return procedures.run(
        "CreateTable",
        MasterWire.CreateTableRequest.newBuilder()
            .setTableSchema(table.toWire())
            .addAllSplitKeys(keys));
  }

  CompletableFuture<Void> enableTable(TableName table) {
    return procedures.run(
        "EnableTable", MasterWire.EnableTableRequest.newBuilder().setTableName(table.toWire()));
  }

  CompletableFuture<Void> disableTable(TableName table) {
    return procedures
        .run(
            "DisableTable",
            MasterWire.DisableTableRequest.newBuilder().setTableName(table.toWire()))
        .thenRun(cluster.regions(table)::clear);
  }

  CompletableFuture<Void> deleteTable(TableName table) {
    return procedures.run(
        "DeleteTable", MasterWire.DeleteTableRequest.newBuilder().setTableName(table.toWire()));
  }

  CompletableFuture<Void> truncateTable(TableName table, boolean preserveSplits) {
    return procedures.run(
        "truncateTable",
        MasterWire.TruncateTableRequest.newBuilder()
            .setTableName(table.toWire())
            .setPreserveSplits(preserveSplits));
  }

  CompletableFuture<Void> modifyTable(HTableDescriptor table) {
    return procedures.run(
        "ModifyTable",
        MasterWire.ModifyTableRequest.newBuilder()
            .setTableName(table.getTableName().toWire())
            .setTableSchema(table.toWire()));
  }

  CompletableFuture<Void> addColumn(TableName table, HColumnDescriptor family) {
    return procedures.run(
        "AddColumn",
        MasterWire.AddColumnRequest.newBuilder()
            .setTableName(table.toWire())
            .setColumnFamilies(family.toWire()));
  }

  CompletableFuture<Void> modifyColumn(TableName table, HColumnDescriptor family) {
    return procedures.run(
        "ModifyColumn",
        MasterWire.ModifyColumnRequest.newBuilder()
            .setTableName(table.toWire())
            .setColumnFamilies(family.toWire()));
  }

  CompletableFuture<Void> deleteColumn(TableName table, byte[] family) {
    return procedures.run(
        "DeleteColumn",
        MasterWire.DeleteColumnRequest.newBuilder()
            .setTableName(table.toWire())
            .setColumnName(ByteString.copyFrom(family)));
  }

  CompletableFuture<Void> flush(TableName table, byte @Nullable [] family) {
    return procedures.run(
        "FlushTable",
        MasterWire.FlushTableRequest.newBuilder()
            .setTableName(table.toWire())
            .addAllColumnFamily(Stream.ofNullable(family).map(ByteString::copyFrom).toList()));
  }
}
