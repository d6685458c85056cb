package io.basaltdb.master.catalog;

import com.google.protobuf.ByteString;
import io.basaltdb.master.wire.CatalogWire;
import io.basaltdb.master.wire.CatalogWire.Header;
import io.basaltdb.master.wire.CatalogWire.Procedure;
import io.basaltdb.master.wire.CatalogWire.Snapshot;
import io.basaltdb.proto.RegionInfo;
import io.basaltdb.proto.TableName;
import io.basaltdb.proto.wire.CommonWire.NamespaceDescriptor;
import io.basaltdb.server.security.Grants;
import io.basaltdb.server.security.Scope;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.pcollections.TreePMap;

/**
 * Changes to a catalog that will be stored as one write, and the one home of its row keys.
 *
 * <p>Threads: one.
 */
public final class CatalogEdit {
  static final int FORMAT_VERSION = 1;
  private static final String HEADER_ROW = "header";

  private final long nowMillis;
  private final Map<String, Optional<CatalogWire.Record>> changedRows = new HashMap<>();
  private Header header;
  private Grants grants;
  private TreePMap<String, NamespaceDescriptor> namespaces;
  private TreePMap<ByteString, TableEntry> tables;
  private TreePMap<ByteString, RegionEntry> regions;
  private TreePMap<Long, Procedure> procedures;
  private TreePMap<String, Snapshot> snapshots;

  public CatalogEdit(Catalog base, long nowMillis) {
    this.nowMillis = nowMillis;
    header = base.header();
    grants = base.grants();
    namespaces = base.namespaces();
    tables = base.tables();
    regions = base.regions();
    procedures = base.procedures();
    snapshots = base.snapshots();
  }

  /** The first write to a blank catalog. */
  public static CatalogEdit founding(String clusterId, long nowMillis) {
    CatalogEdit edit = new CatalogEdit(Catalog.BLANK, nowMillis);
    edit.changeHeader(next -> next.setFormatVersion(FORMAT_VERSION).setClusterId(clusterId));
    for (String name : List.of(TableName.DEFAULT_NAMESPACE, TableName.SYSTEM_NAMESPACE)) {
      edit.put(NamespaceDescriptor.newBuilder().setName(ByteString.copyFromUtf8(name)).build());
    }
    return edit;
  }

  /** The catalog that these stored rows make up. */
  public static Catalog restore(Collection<CatalogWire.Record> rows) throws IOException {
    int version = rows.stream().mapToInt(row -> row.getHeader().getFormatVersion()).max().orElse(0);
    if (version != FORMAT_VERSION) {
      throw new IOException(
          "The catalog has format version %d and this Basalt reads version %d. Use the release that wrote it."
              .formatted(version, FORMAT_VERSION));
    }
    CatalogEdit edit = new CatalogEdit(Catalog.BLANK, 0);
    for (CatalogWire.Record row : rows) {
      switch (row.getKindCase()) {
        case HEADER -> edit.header = row.getHeader();
        case NAMESPACE -> edit.put(row.getNamespace());
        case TABLE -> edit.put(TableEntry.fromWire(row.getTable()));
        case REGION -> edit.put(RegionEntry.fromWire(row.getRegion()));
        case PROCEDURE -> edit.put(row.getProcedure());
        case SNAPSHOT -> edit.put(row.getSnapshot());
        case GRANTS ->
            edit.grants = Grants.of(row.getGrants().getVersion(), row.getGrants().getGrantsList());
        case KIND_NOT_SET -> throw new IOException("The catalog has a row of an unknown kind");
      }
      edit.changedRows.clear();
    }
    return edit.catalog();
  }

  /** The catalog with the changes so far. */
  public Catalog catalog() {
    return new Catalog(header, namespaces, tables, regions, procedures, snapshots, grants);
  }

  public long nowMillis() {
    return nowMillis;
  }

  /** By row key; an empty value removes the row. */
  public Map<String, Optional<CatalogWire.Record>> changedRows() {
    return changedRows;
  }

  /** Takes over an edit that began from this one's {@link #catalog}. */
  public void absorb(CatalogEdit later) {
    changedRows.putAll(later.changedRows);
    header = later.header;
    grants = later.grants;
    namespaces = later.namespaces;
    tables = later.tables;
    regions = later.regions;
    procedures = later.procedures;
    snapshots = later.snapshots;
  }

  public void changeHeader(UnaryOperator<Header.Builder> change) {
    header = change.apply(header.toBuilder()).build();
    store(HEADER_ROW, row().setHeader(header));
  }

  public long nextEpoch() {
    changeHeader(next -> next.setLastEpoch(next.getLastEpoch() + 1));
    return header.getLastEpoch();
  }

  public long nextProcedureId() {
    changeHeader(next -> next.setLastProcedureId(next.getLastProcedureId() + 1));
    return header.getLastProcedureId();
  }

  /** Clients expect an id near the clock, and above those of the regions that it replaces. */
  public long nextRegionId() {
    changeHeader(next -> next.setLastRegionId(Math.max(nowMillis, next.getLastRegionId() + 1)));
    return header.getLastRegionId();
  }

  public RegionInfo newRegion(TableName table, ByteString startKey, ByteString endKey) {
    return new RegionInfo(table, startKey, endKey, nextRegionId());
  }

  public void put(NamespaceDescriptor namespace) {
    namespaces = namespaces.plus(namespace.getName().toStringUtf8(), namespace);
    store(key(namespace), row().setNamespace(namespace));
  }

  public void put(TableEntry table) {
    tables = tables.plus(table.name().bytes(), table);
    store(key(table), row().setTable(table.toWire()));
    Scope whole = Scope.of(table.name());
    forgetGrants(
        scope ->
            whole.covers(scope)
                && !scope.equals(whole)
                && !table.familyIds().containsKey(scope.family()));
  }

  public void put(RegionEntry region) {
    regions = regions.plus(region.name(), region);
    store(key(region), row().setRegion(region.toWire()));
  }

  public void put(Procedure procedure) {
    procedures = procedures.plus(procedure.getId(), procedure);
    store(key(procedure), row().setProcedure(procedure));
  }

  public void put(Snapshot snapshot) {
    snapshots = snapshots.plus(snapshot.getDescription().getName(), snapshot);
    store(key(snapshot), row().setSnapshot(snapshot));
  }

  public void remove(Snapshot snapshot) {
    snapshots = snapshots.minus(snapshot.getDescription().getName());
    changedRows.put(key(snapshot), Optional.empty());
  }

  public void put(Grants changed) {
    grants = changed;
    store(
        "grants",
        row()
            .setGrants(
                CatalogWire.Grants.newBuilder()
                    .setVersion(changed.version())
                    .addAllGrants(changed.toWire().getGrantsList())));
  }

  public void remove(NamespaceDescriptor namespace) {
    namespaces = namespaces.minus(namespace.getName().toStringUtf8());
    changedRows.put(key(namespace), Optional.empty());
    forgetGrants(Scope.ofNamespace(namespace.getName().toStringUtf8())::covers);
  }

  public void remove(TableEntry table) {
    tables = tables.minus(table.name().bytes());
    changedRows.put(key(table), Optional.empty());
    forgetGrants(Scope.of(table.name())::covers);
  }

  public void remove(RegionEntry region) {
    regions = regions.minus(region.name());
    changedRows.put(key(region), Optional.empty());
  }

  public void remove(Procedure procedure) {
    procedures = procedures.minus(procedure.getId());
    changedRows.put(key(procedure), Optional.empty());
  }

  /** Whatever takes the name of something dropped must not inherit its users. */
  private void forgetGrants(Predicate<Scope> gone) {
    Grants kept = grants.without(gone);
    if (kept.version() != grants.version()) {
      put(kept);
    }
  }

  private void store(String key, CatalogWire.Record.Builder row) {
    changedRows.put(key, Optional.of(row.build()));
  }

  private static CatalogWire.Record.Builder row() {
    return CatalogWire.Record.newBuilder();
  }

  private static String key(NamespaceDescriptor namespace) {
    return "namespace/" + namespace.getName().toStringUtf8();
  }

  private static String key(TableEntry table) {
    return "table/" + table.name();
  }

  private static String key(RegionEntry region) {
    return "region/" + region.id();
  }

  private static String key(Snapshot snapshot) {
    return "snapshot/" + snapshot.getDescription().getName();
  }

  private static String key(Procedure procedure) {
    return "procedure/" + procedure.getId();
  }
}
