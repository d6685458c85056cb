package io.basaltdb.client;

/** The table has no family of that name. */
public class NoSuchColumnFamilyException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public NoSuchColumnFamilyException(String message) {
    super(message);
  }
}
