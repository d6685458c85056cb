package io.basaltdb.client;

/** The options of a {@link BufferedMutator}. */
public final class BufferedMutatorParams {
  final TableName table;
  long bufferBytes = -1;
  long periodMillis;
  BufferedMutator.ExceptionListener listener =
      (failures, mutator) -> {
        throw failures;
      };

  public BufferedMutatorParams(TableName table) {
    this.table = table;
  }

  public BufferedMutatorParams writeBufferSize(long bytes) {
    bufferBytes = bytes;
    return this;
  }

  /** Also sends a buffer that is not full, about this long after its first write. */
  public BufferedMutatorParams setWriteBufferPeriodicFlushTimeoutMs(long millis) {
    periodMillis = millis;
    return this;
  }

  public BufferedMutatorParams listener(BufferedMutator.ExceptionListener listener) {
    this.listener = listener;
    return this;
  }
}
