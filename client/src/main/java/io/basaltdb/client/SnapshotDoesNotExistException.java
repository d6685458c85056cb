package io.basaltdb.client;

/** There is no snapshot of that name. */
public class SnapshotDoesNotExistException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public SnapshotDoesNotExistException(String message) {
    super(message);
  }
}
