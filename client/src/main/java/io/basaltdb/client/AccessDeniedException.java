package io.basaltdb.client;

/** The user has not been granted what the call needs. */
public class AccessDeniedException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public AccessDeniedException(String message) {
    super(message);
  }
}
