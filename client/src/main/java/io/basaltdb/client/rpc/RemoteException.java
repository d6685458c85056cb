package io.basaltdb.client.rpc;

import java.io.IOException;

/** The error with which a server answered a call. */
public final class RemoteException extends IOException {
  private static final long serialVersionUID = 1L;
  private final String className;
  private final boolean doNotRetry;

  /** The text may be a whole stack trace; the message is what precedes its frames. */
  public RemoteException(String className, String text, boolean doNotRetry) {
    super(withoutTrace(className, text));
    this.className = className;
    this.doNotRetry = doNotRetry;
  }

  /** The full name of the exception class that the server named. */
  public String className() {
    return className;
  }

  /** Whether the server said that another attempt is pointless. */
  public boolean doNotRetry() {
    return doNotRetry;
  }

  private static String withoutTrace(String className, String text) {
    int frames = text.indexOf("\n\tat ");
    String message = frames < 0 ? text : text.substring(0, frames);
    while (message.startsWith(className + ": ")) {
      message = message.substring(className.length() + 2);
    }
    return message.strip();
  }
}
