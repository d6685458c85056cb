package io.basaltdb.client;

import io.basaltdb.proto.RegionInfo;
import io.basaltdb.proto.wire.CommonWire;
import org.jspecify.annotations.Nullable;

/** A region: the rows of a table from its start key up to its end key. An empty key is no bound. */
public final class HRegionInfo {
  final RegionInfo info;
  final byte[] start;
  final byte[] end;
  final CommonWire.RegionSpecifier specifier;

  HRegionInfo(RegionInfo info) {
    this.info = info;
    start = info.startKey().toByteArray();
    end = info.endKey().toByteArray();
    specifier = info.specifier();
  }

  public TableName getTable() {
    return new TableName(info.table());
  }

  public byte[] getStartKey() {
    return start.clone();
  }

  public byte[] getEndKey() {
    return end.clone();
  }

  public long getRegionId() {
    return info.regionId();
  }

  public byte[] getRegionName() {
    return info.name().toByteArray();
  }

  public String getRegionNameAsString() {
    return info.toString();
  }

  public String getEncodedName() {
    return info.encodedName();
  }

  public byte[] getEncodedNameAsBytes() {
    return Bytes.toBytes(info.encodedName());
  }

  public boolean containsRow(byte[] row) {
    return info.contains(row);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HRegionInfo region && info.equals(region.info);
  }

  @Override
  public int hashCode() {
    return info.hashCode();
  }

  @Override
  public String toString() {
    return info.toString();
  }
}
