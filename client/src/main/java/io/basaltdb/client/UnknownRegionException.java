package io.basaltdb.client;

/** No region has that name. */
public class UnknownRegionException extends DoNotRetryIOException {
  private static final long serialVersionUID = 1L;

  public UnknownRegionException(String message) {
    super(message);
  }
}
