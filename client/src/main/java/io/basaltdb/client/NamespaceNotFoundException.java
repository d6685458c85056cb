package io.basaltdb.client;

/** The namespace does not exist. */
public class NamespaceNotFoundException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public NamespaceNotFoundException(String message) {
    super(message);
  }
}
