package io.basaltdb.server;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.LoggerFactory;

/** What a process or a role has opened, to be closed last to first. Threads: one at a time. */
public final class Parts {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  public <T extends AutoCloseable> T own(T part) {
    open.push(part);
    return part;
  }

  /** Closes every part, even after one fails, and says whether all closed cleanly. */
  public boolean closeAll() {
    boolean clean = true;
    while (!open.isEmpty()) {
      AutoCloseable part = open.pop();
      try {
        part.close();
      } catch (Exception e) {
        // No logger before it is needed: the command may still be choosing the log's file.
        LoggerFactory.getLogger(Parts.class).error("Could not close {} cleanly", part, e);
        clean = false;
      }
    }
    return clean;
  }
}
