package io.basaltdb.client;

import java.io.IOException;

/** A failure that another attempt would not cure. */
public class DoNotRetryIOException extends IOException {
  private static final long serialVersionUID = 1L;

  public DoNotRetryIOException(String message) {
    super(message);
  }
}
