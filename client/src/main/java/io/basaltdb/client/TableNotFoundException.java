package io.basaltdb.client;

/** The table does not exist. */
public class TableNotFoundException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public TableNotFoundException(String message) {
    super(message);
  }
}
