package io.basaltdb.client;

import io.basaltdb.proto.wire.CommonWire;

/** The size and the traffic of one region. */
public final class RegionLoad {
  private final CommonWire.RegionLoad wire;

  RegionLoad(CommonWire.RegionLoad wire) {
    this.wire = wire;
  }

  public byte[] getName() {
    return wire.getRegionSpecifier().getValue().toByteArray();
  }

  public String getNameAsString() {
    return Bytes.toStringBinary(getName());
  }

  public int getStores() {
    return wire.getStores();
  }

  public int getStorefiles() {
    return wire.getStorefiles();
  }

  public int getStorefileSizeMB() {
    return wire.getStorefileSizeMB();
  }

  public int getMemStoreSizeMB() {
    return wire.getMemStoreSizeMB();
  }

  public long getReadRequestsCount() {
    return wire.getReadRequestsCount();
  }

  public long getWriteRequestsCount() {
    return wire.getWriteRequestsCount();
  }

  public long getRequestsCount() {
    return getReadRequestsCount() + getWriteRequestsCount();
  }

  public float getDataLocality() {
    return wire.getDataLocality();
  }
}
