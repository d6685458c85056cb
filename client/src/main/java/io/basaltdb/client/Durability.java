package io.basaltdb.client;

/** How safe a write must be before it is acknowledged. */
public enum Durability {
  /** The table's setting, which by default is a forced log. */
  USE_DEFAULT,
  SKIP_WAL,
  ASYNC_WAL,
  SYNC_WAL,
  FSYNC_WAL
}
