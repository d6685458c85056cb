package io.basaltdb.master.catalog;

import com.google.protobuf.ByteString;
import io.basaltdb.master.wire.CatalogWire;
import io.basaltdb.proto.FamilySchema;
import io.basaltdb.proto.Footprint;
import io.basaltdb.proto.TableName;
import io.basaltdb.proto.TableSchema;
import io.basaltdb.proto.wire.CommonWire.TableState.State;
import java.util.HashMap;
import java.util.Map;

/**
 * A table in the catalog.
 *
 * @param schemaVersion rises with each alter; a region that opened under a lower one is reopened
 * @param familyIds what storage calls the families; an id is never reused within the table
 */
public record TableEntry(
    TableSchema schema,
    State state,
    long schemaVersion,
    Map<ByteString, Integer> familyIds,
    int lastFamilyId) {

  public static TableEntry create(TableSchema schema) {
    return new TableEntry(schema, State.ENABLING, 0, Map.of(), 0).withSchema(schema);
  }

  public TableName name() {
    return schema.name();
  }

  /** Whether its regions should be open. */
  public boolean online() {
    return state == State.ENABLED || state == State.ENABLING;
  }

  /** What each of its open regions takes of a server. */
  public Footprint regionFootprint() {
    return Footprint.ofRegion(familyIds.size());
  }

  public boolean changingState() {
    return state == State.ENABLING || state == State.DISABLING;
  }

  public TableEntry withState(State newState) {
    return new TableEntry(schema, newState, schemaVersion, familyIds, lastFamilyId);
  }

  public TableEntry withSchema(TableSchema newSchema) {
    Map<ByteString, Integer> ids = new HashMap<>();
    int lastId = lastFamilyId;
    for (FamilySchema family : newSchema.families()) {
      Integer id = familyIds.get(family.name());
      ids.put(family.name(), id != null ? id : ++lastId);
    }
    return new TableEntry(newSchema, state, schemaVersion + 1, Map.copyOf(ids), lastId);
  }

  public static TableEntry fromWire(CatalogWire.Table wire) {
    TableSchema schema = TableSchema.fromWire(wire.getSchema());
    Map<ByteString, Integer> ids = new HashMap<>();
    for (int i = 0; i < schema.families().size(); i++) {
      ids.put(schema.families().get(i).name(), wire.getFamilyIds(i));
    }
    return new TableEntry(
        schema, wire.getState(), wire.getSchemaVersion(), Map.copyOf(ids), wire.getLastFamilyId());
  }

  public CatalogWire.Table toWire() {
    return CatalogWire.Table.newBuilder()
        .setSchema(schema.toWire())
        .setState(state)
        .setSchemaVersion(schemaVersion)
        .addAllFamilyIds(schema.families().stream().map(f -> familyIds.get(f.name())).toList())
        .setLastFamilyId(lastFamilyId)
        .build();
  }
}
