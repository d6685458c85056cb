package io.basaltdb.client;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.AccessWire;
import io.basaltdb.proto.wire.MasterWire;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The administrative calls about rights. */
final class GrantCalls {
  private final Cluster cluster;

  GrantCalls(Cluster cluster) {
    this.cluster = cluster;
  }

  CompletableFuture<Void> grant(UserPermission permission, boolean merge) {
    return cluster
        .callMaster(
            "Grant",
            AccessWire.GrantRequest.newBuilder()
                .setUserPermission(permission.toWire())
                .setMergeExistingPermissions(merge)
                .build(),
            AccessWire.GrantResponse.parser())
        .thenRun(() -> {});
  }

  CompletableFuture<Void> revoke(UserPermission permission) {
    return cluster
        .callMaster(
            "Revoke",
            AccessWire.RevokeRequest.newBuilder().setUserPermission(permission.toWire()).build(),
            AccessWire.RevokeResponse.parser())
        .thenRun(() -> {});
  }

  CompletableFuture<List<UserPermission>> getUserPermissions(Permission scope) {
    return cluster
        .callMaster(
            "GetUserPermissions", scope.toQuery(), AccessWire.GetUserPermissionsResponse.parser())
        .thenApply(
            reply -> reply.getUserPermissionList().stream().map(UserPermission::fromWire).toList());
  }

  CompletableFuture<List<Boolean>> hasUserPermissions(String user, List<Permission> permissions) {
    var request =
        AccessWire.HasUserPermissionsRequest.newBuilder()
            .setUserName(ByteString.copyFromUtf8(user))
            .addAllPermission(permissions.stream().map(Permission::toWire).toList())
            .build();
    return cluster
        .callMaster("HasUserPermissions", request, AccessWire.HasUserPermissionsResponse.parser())
        .thenApply(AccessWire.HasUserPermissionsResponse::getHasUserPermissionList);
  }

  CompletableFuture<Boolean> isAuthorizationEnabled() {
    return cluster
        .callMaster(
            "getSecurityCapabilities",
            MasterWire.SecurityCapabilitiesRequest.getDefaultInstance(),
            MasterWire.SecurityCapabilitiesResponse.parser())
        .thenApply(
            reply ->
                reply
                    .getCapabilitiesList()
                    .contains(MasterWire.SecurityCapabilitiesResponse.Capability.AUTHORIZATION));
  }
}
