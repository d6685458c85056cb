package io.basaltdb.client;

/** Which compactions are running. Declared in the order of the wire's numbers. */
public enum CompactionState {
  NONE,
  MINOR,
  MAJOR,
  MAJOR_AND_MINOR
}
