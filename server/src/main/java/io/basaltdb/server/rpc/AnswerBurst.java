package io.basaltdb.server.rpc;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets a thread that answers many calls in a row wake each connection's event loop once, at the
 * end. Woken by the first answer, a loop would flush its socket again for each few that follow.
 */
public final class AnswerBurst {
  private static final ThreadLocal<@Nullable List<Connection>> HELD = new ThreadLocal<>();

  private AnswerBurst() {}

  /** Runs work that answers calls. It should be short, since the answers wait for its end. */
  public static void run(Runnable work) {
    List<Connection> outer = HELD.get();
    List<Connection> held = new ArrayList<>();
    HELD.set(held);
    try {
      work.run();
    } finally {
      HELD.set(outer);
      held.forEach(Connection::wake);
    }
  }

  /** Has the connection's loop woken: now, or at the end of this thread's burst. */
  static void wake(Connection connection) {
    List<Connection> held = HELD.get();
    if (held == null) {
      connection.wake();
    } else if (held.isEmpty() || held.get(held.size() - 1) != connection) {
      held.add(connection);
    }
  }
}
