package io.basaltdb.client;

import org.jspecify.annotations.Nullable;

/** A region and its server, which is null while the region has none. */
public record HRegionLocation(HRegionInfo region, @Nullable ServerName serverName) {
  public HRegionInfo getRegion() {
    return region;
  }

  public HRegionInfo getRegionInfo() {
    return region;
  }

  public @Nullable ServerName getServerName() {
    return serverName;
  }

  public @Nullable String getHostname() {
    return serverName == null ? null : serverName.hostname();
  }
}
