package io.basaltdb.master.catalog;

import com.google.protobuf.ByteString;
import io.basaltdb.master.wire.CatalogWire.Header;
import io.basaltdb.master.wire.CatalogWire.Procedure;
import io.basaltdb.master.wire.CatalogWire.Snapshot;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.MetaOrder;
import io.basaltdb.proto.MetaRows;
import io.basaltdb.proto.Printable;
import io.basaltdb.proto.TableName;
import io.basaltdb.proto.wire.CommonWire.NamespaceDescriptor;
import io.basaltdb.proto.wire.CommonWire.RegionSpecifier;
import io.basaltdb.server.security.Grants;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.pcollections.TreePMap;

/**
 * All that the master must remember, as of one instant. Immutable: a {@link CatalogEdit} makes the
 * next one, which shares most of its memory with this one.
 *
 * <p>Invariant: each table's regions cover all keys exactly once.
 *
 * @param tables by name, in the order of hbase:meta's rows
 * @param regions by name, in the same order
 */
public record Catalog(
    Header header,
    TreePMap<String, NamespaceDescriptor> namespaces,
    TreePMap<ByteString, TableEntry> tables,
    TreePMap<ByteString, RegionEntry> regions,
    TreePMap<Long, Procedure> procedures,
    TreePMap<String, Snapshot> snapshots,
    Grants grants) {

  /** What a root directory holds before its first master has written to it. */
  public static final Catalog BLANK =
      new Catalog(
          Header.getDefaultInstance(),
          TreePMap.empty(),
          TreePMap.empty(MetaOrder.OF_BYTE_STRINGS),
          TreePMap.empty(MetaOrder.OF_BYTE_STRINGS),
          TreePMap.empty(),
          TreePMap.empty(),
          Grants.NONE);

  public Optional<TableEntry> findTable(TableName name) {
    return Optional.ofNullable(tables.get(name.bytes()));
  }

  public TableEntry table(TableName name) throws CallException {
    return findTable(name)
        .orElseThrow(() -> new CallException(ErrorKind.TABLE_NOT_FOUND, name.toString()));
  }

  public NamespaceDescriptor namespace(String name) throws CallException {
    return Optional.ofNullable(namespaces.get(name))
        .orElseThrow(() -> new CallException(ErrorKind.NAMESPACE_NOT_FOUND, name));
  }

  public Snapshot completeSnapshot(String name) throws CallException {
    return Optional.ofNullable(snapshots.get(name))
        .filter(snapshot -> snapshot.getState() == Snapshot.State.COMPLETE)
        .orElseThrow(
            () ->
                new CallException(
                    ErrorKind.SNAPSHOT_DOES_NOT_EXIST, "There is no snapshot '" + name + "'"));
  }

  public List<Snapshot> snapshotsIn(Snapshot.State state) {
    return snapshots.values().stream().filter(snapshot -> snapshot.getState() == state).toList();
  }

  public Optional<RegionEntry> findRegion(ByteString name) {
    return Optional.ofNullable(regions.get(name));
  }

  /** Takes a full or an encoded name, whatever the specifier's type says, as clients mix them. */
  public RegionEntry region(RegionSpecifier specifier) throws CallException {
    ByteString name = specifier.getValue();
    String encoded = name.toStringUtf8();
    return findRegion(name)
        .or(
            () ->
                regions.values().stream()
                    .filter(region -> region.info().encodedName().equals(encoded))
                    .findFirst())
        .orElseThrow(
            () ->
                new CallException(
                    ErrorKind.UNKNOWN_REGION, "No table has the region " + Printable.of(name)));
  }

  /** In key order. */
  public Collection<RegionEntry> regionsOf(TableName table) {
    return regionsOf(table, ByteString.EMPTY, ByteString.EMPTY);
  }

  /** The regions that start in [startKey, endKey); an empty end is open. */
  public Collection<RegionEntry> regionsOf(
      TableName table, ByteString startKey, ByteString endKey) {
    ByteString end = endKey.isEmpty() ? MetaRows.regionsStop(table) : beforeRegions(table, endKey);
    return regions.subMap(beforeRegions(table, startKey), end).values();
  }

  private static ByteString beforeRegions(TableName table, ByteString startKey) {
    return ByteString.copyFromUtf8(table + ",")
        .concat(startKey)
        .concat(ByteString.copyFromUtf8(","));
  }
}
