package io.basaltdb.proto;

/** Whether a read of the past may still see what a later delete marker hid. */
public enum KeepDeletedCells {
  FALSE,
  /** Hidden cells stay until VERSIONS or the TTL removes them. */
  TRUE,
  /** Hidden cells stay until their marker has expired. */
  TTL
}
