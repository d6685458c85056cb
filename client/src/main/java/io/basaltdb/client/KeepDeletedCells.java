package io.basaltdb.client;

/** Whether reads of the past see cells that were deleted later. */
public enum KeepDeletedCells {
  FALSE,
  TRUE,
  TTL
}
