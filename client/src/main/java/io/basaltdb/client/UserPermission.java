package io.basaltdb.client;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.AccessWire;

/** What one user may do in one scope. */
public record UserPermission(String user, Permission permission) {
  public String getUser() {
    return user;
  }

  public Permission getPermission() {
    return permission;
  }

  AccessWire.UserPermission toWire() {
    return AccessWire.UserPermission.newBuilder()
        .setUser(ByteString.copyFromUtf8(user))
        .setPermission(permission.toWire())
        .build();
  }

  static UserPermission fromWire(AccessWire.UserPermission wire) {
    return new UserPermission(
        wire.getUser().toStringUtf8(), Permission.fromWire(wire.getPermission()));
  }
}
