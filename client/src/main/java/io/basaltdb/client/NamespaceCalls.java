package io.basaltdb.client;

import io.basaltdb.proto.wire.MasterWire;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The administrative calls about namespaces. */
final class NamespaceCalls {
  private final Cluster cluster;
  private final Procedures procedures;

  NamespaceCalls(Cluster cluster) {
    this.cluster = cluster;
    procedures = new Procedures(cluster);
  }

  CompletableFuture<Void> createNamespace(NamespaceDescriptor namespace) {
    return procedures.run(
        "CreateNamespace",
        MasterWire.CreateNamespaceRequest.newBuilder().setNamespaceDescriptor(namespace.toWire()));
  }

  CompletableFuture<Void> modifyNamespace(NamespaceDescriptor namespace) {
    return procedures.run(
        "ModifyNamespace",
        MasterWire.ModifyNamespaceRequest.newBuilder().setNamespaceDescriptor(namespace.toWire()));
  }

  CompletableFuture<Void> deleteNamespace(String namespace) {
    return procedures.run(
        "DeleteNamespace",
        MasterWire.DeleteNamespaceRequest.newBuilder().setNamespaceName(namespace));
  }

  CompletableFuture<NamespaceDescriptor> getNamespaceDescriptor(String namespace) {
    return cluster
        .callMaster(
            "GetNamespaceDescriptor",
            MasterWire.GetNamespaceDescriptorRequest.newBuilder()
                .setNamespaceName(namespace)
                .build(),
            MasterWire.GetNamespaceDescriptorResponse.parser())
        .thenApply(reply -> NamespaceDescriptor.fromWire(reply.getNamespaceDescriptor()));
  }

  CompletableFuture<List<NamespaceDescriptor>> listNamespaceDescriptors() {
    return cluster
        .callMaster(
            "ListNamespaceDescriptors",
            MasterWire.ListNamespaceDescriptorsRequest.newBuilder().build(),
            MasterWire.ListNamespaceDescriptorsResponse.parser())
        .thenApply(
            reply ->
                reply.getNamespaceDescriptorList().stream()
                    .map(NamespaceDescriptor::fromWire)
                    .toList());
  }
}
