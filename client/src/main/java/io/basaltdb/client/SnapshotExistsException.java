package io.basaltdb.client;

/** A snapshot of that name exists already. */
public class SnapshotExistsException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public SnapshotExistsException(String message) {
    super(message);
  }
}
