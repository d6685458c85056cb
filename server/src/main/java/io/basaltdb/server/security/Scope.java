package io.basaltdb.server.security;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.Printable;
import io.basaltdb.proto.TableName;
import io.basaltdb.proto.wire.AccessWire.Permission;
import io.basaltdb.proto.wire.AccessWire.Permission.Action;
import io.basaltdb.proto.wire.CommonWire;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a right is held on: everything, a namespace, a table or a family. An empty part means all.
 */
public record Scope(String namespace, String table, ByteString family) {
  public static final Scope GLOBAL = new Scope("", "", ByteString.EMPTY);

  public static Scope ofNamespace(String namespace) {
    return new Scope(namespace, "", ByteString.EMPTY);
  }

  public static Scope of(TableName table) {
    return new Scope(table.namespace(), table.qualifier(), ByteString.EMPTY);
  }

  public static Scope of(CommonWire.TableName table) {
    return of(TableName.fromWire(table));
  }

  public static Scope of(Permission wire) {
    return switch (wire.getType()) {
      case Global -> GLOBAL;
      case Namespace -> {
        String namespace = wire.getNamespacePermission().getNamespaceName().toStringUtf8();
        TableName.checkNamespace(namespace);
        yield ofNamespace(namespace);
      }
      case Table ->
          of(wire.getTablePermission().getTableName())
              .withFamily(wire.getTablePermission().getFamily());
    };
  }

  public static List<Action> actionsOf(Permission wire) {
    return switch (wire.getType()) {
      case Global -> wire.getGlobalPermission().getActionList();
      case Namespace -> wire.getNamespacePermission().getActionList();
      case Table -> wire.getTablePermission().getActionList();
    };
  }

  public Scope withFamily(ByteString name) {
    return new Scope(namespace, table, name);
  }

  public Optional<TableName> tableName() {
    return table.isEmpty() ? Optional.empty() : Optional.of(new TableName(namespace, table));
  }

  public boolean covers(Scope other) {
    return (namespace.isEmpty() || namespace.equals(other.namespace))
        && (table.isEmpty() || table.equals(other.table))
        && (family.isEmpty() || family.equals(other.family));
  }

  Permission toWire(Set<Action> actions) {
    Permission.Builder wire = Permission.newBuilder();
    if (namespace.isEmpty()) {
      wire.setType(Permission.Type.Global).getGlobalPermissionBuilder().addAllAction(actions);
    } else if (table.isEmpty()) {
      wire.setType(Permission.Type.Namespace)
          .getNamespacePermissionBuilder()
          .setNamespaceName(ByteString.copyFromUtf8(namespace))
          .addAllAction(actions);
    } else {
      wire.setType(Permission.Type.Table)
          .getTablePermissionBuilder()
          .setTableName(tableName().orElseThrow().toWire())
          .addAllAction(actions);
      if (!family.isEmpty()) {
        wire.getTablePermissionBuilder().setFamily(family);
      }
    }
    return wire.build();
  }

  @Override
  public String toString() {
    return tableName()
        .map(
            name ->
                (family.isEmpty() ? "" : "family " + Printable.of(family) + " of ")
                    + "table "
                    + name)
        .orElse(namespace.isEmpty() ? "the cluster" : "namespace " + namespace);
  }
}
