package io.basaltdb.client;

import java.io.IOException;

/** A call kept failing until its deadline. A write may still have taken effect. */
public class RetriesExhaustedException extends IOException {
  private static final long serialVersionUID = 1L;

  public RetriesExhaustedException(String message) {
    super(message);
  }
}
