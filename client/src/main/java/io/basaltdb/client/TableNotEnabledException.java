package io.basaltdb.client;

/** The table is disabled. */
public class TableNotEnabledException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public TableNotEnabledException(String message) {
    super(message);
  }
}
