package io.basaltdb.client;

/** Which compactions are running. */
public enum CompactionState {
  NONE,
  MINOR,
  MAJOR,
  MAJOR_AND_MINOR
}
