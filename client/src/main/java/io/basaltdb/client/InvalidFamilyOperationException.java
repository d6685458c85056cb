package io.basaltdb.client;

/** The family cannot be added, changed or deleted. */
public class InvalidFamilyOperationException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public InvalidFamilyOperationException(String message) {
    super(message);
  }
}
