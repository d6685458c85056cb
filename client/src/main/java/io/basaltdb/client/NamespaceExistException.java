package io.basaltdb.client;

/** A namespace of that name exists already. */
public class NamespaceExistException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public NamespaceExistException(String message) {
    super(message);
  }
}
