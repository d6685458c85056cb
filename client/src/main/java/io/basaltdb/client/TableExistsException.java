package io.basaltdb.client;

/** A table of that name exists already. */
public class TableExistsException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public TableExistsException(String message) {
    super(message);
  }
}
