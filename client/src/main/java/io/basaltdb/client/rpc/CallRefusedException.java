package io.basaltdb.client.rpc;

import java.io.IOException;

/** A call that was never sent, because it passes a limit of this process. */
public final class CallRefusedException extends IOException {
  private static final long serialVersionUID = 1L;

  CallRefusedException(String message) {
    super(message);
  }
}
