package io.basaltdb.client;

/** The table is enabled, and the call needs it disabled. */
public class TableNotDisabledException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public TableNotDisabledException(String message) {
    super(message);
  }
}
