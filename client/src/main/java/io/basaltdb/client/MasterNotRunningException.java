package io.basaltdb.client;

import java.io.IOException;

/** No master is active. */
public class MasterNotRunningException extends IOException {
  private static final long serialVersionUID = 1L;

  public MasterNotRunningException(String message) {
    super(message);
  }
}
