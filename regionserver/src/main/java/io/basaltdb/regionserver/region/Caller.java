package io.basaltdb.regionserver.region;

import io.basaltdb.proto.CallException;

/** Whoever waits for a write, and answers for the memory that it takes. Threads: any. */
public interface Caller {
  /** For the server's own writes. */
  Caller INTERNAL =
      new Caller() {
        @Override
        public boolean hasLeft() {
          return false;
        }

        @Override
        public void hold(long bytes, long ownBytes) {}

        @Override
        public void release(long bytes) {}
      };

  /** Whether its timeout has passed or its connection has closed. */
  boolean hasLeft();

  /**
   * Never waits. What is not released is held until the caller has its answer.
   *
   * @param ownBytes what this one of its writes holds already
   */
  void hold(long bytes, long ownBytes) throws CallException;

  void release(long bytes);
}
