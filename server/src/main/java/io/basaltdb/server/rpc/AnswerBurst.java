package io.basaltdb.server.rpc;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Lets a thread that answers many calls in a row wake each connection's event loop once, at the
 * end. Woken by the first answer, a loop would flush its socket again for each few that follow.
 */
public final class AnswerBurst {
  private static final ThreadLocal<@Nullable AnswerBurst> OPEN = new ThreadLocal<>();

  private record Sequel(Connection connection, Runnable work) {}

  private final List<Connection> held = new ArrayList<>();
  private final List<Sequel> sequels = new ArrayList<>();

  private AnswerBurst() {}

  /**
   * Runs work that answers calls. It should be short, since the answers wait for its end. Returns
   * what starts the work that it left for {@link #afterwards}.
   */
  public static Runnable run(Runnable work) {
    AnswerBurst outer = OPEN.get();
    AnswerBurst burst = new AnswerBurst();
    OPEN.set(burst);
    try {
      work.run();
    } finally {
      OPEN.set(outer);
      burst.held.forEach(Connection::wake);
    }
    return () -> burst.sequels.forEach(AnswerBurst::start);
  }

  /**
   * Leaves work that never waits to the event loop of this burst's latest answer. With no such
   * answer it runs at once.
   */
  public static void afterwards(Runnable work) {
    AnswerBurst burst = OPEN.get();
    Connection latest = burst == null ? null : burst.latest();
    if (burst == null || latest == null) {
      work.run();
    } else {
      burst.sequels.add(new Sequel(latest, work));
    }
  }

  /** Has the connection's loop woken: now, or at the end of this thread's burst. */
  static void wake(Connection connection) {
    AnswerBurst burst = OPEN.get();
    if (burst == null) {
      connection.wake();
    } else if (burst.latest() != connection) {
      burst.held.add(connection);
    }
  }

  private @Nullable Connection latest() {
    return held.isEmpty() ? null : held.get(held.size() - 1);
  }

  private static void start(Sequel sequel) {
    try {
      sequel.connection.channel().eventLoop().execute(sequel.work);
    } catch (RejectedExecutionException serverClosed) {
      sequel.work.run();
    }
  }
}
