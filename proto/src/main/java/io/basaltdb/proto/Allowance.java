package io.basaltdb.proto;

/** The memory that one call may hold. Whatever grows with a call asks here before it allocates. */
public interface Allowance {
  /** For a server's own work, which is bounded by its threads. */
  Allowance UNLIMITED =
      new Allowance() {
        @Override
        public void take(long bytes) {}

        @Override
        public void giveBack(long bytes) {}
      };

  /**
   * Fails, with nothing taken, as CALL_QUEUE_TOO_BIG if there is no room now, and as DO_NOT_RETRY
   * if there never will be. What is not given back is freed when the call ends.
   */
  void take(long bytes) throws CallException;

  void giveBack(long bytes);
}
