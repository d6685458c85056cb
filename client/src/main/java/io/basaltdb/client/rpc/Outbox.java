package io.basaltdb.client.rpc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * The calls of one socket that are not yet written, and the writing of them.
 *
 * <p>Threads: any thread adds and flushes. One at a time writes, outside the lock, and takes along
 * whatever the others add meanwhile. The socket never blocks.
 */
final class Outbox {
  private static final long MAX_QUEUED_BYTES = 512L << 20;

  private final ArrayDeque<Call<?>> queue = new ArrayDeque<>();
  private final ByteBuffer staged = ByteBuffer.allocateDirect(128 << 10);
  private long queuedBytes;
  private boolean writing;

  /** The socket takes nothing for now: it is not yet connected, or it is full. */
  private boolean stalled = true;

  Outbox(byte[] greeting) {
    staged.put(greeting).flip();
  }

  synchronized int size() {
    return queue.size();
  }

  synchronized boolean endsWithWrite() {
    Call<?> last = queue.peekLast();
    return last != null && last.carriesCells;
  }

  synchronized boolean offer(Call<?> call) {
    if (queuedBytes > MAX_QUEUED_BYTES) {
      return false;
    }
    queuedBytes += call.frame.remaining();
    queue.add(call);
    return true;
  }

  /** Forgets calls that ran out of time unsent, so that none takes effect long after it failed. */
  synchronized void dropFailed() {
    queue.removeIf(
        call -> {
          boolean drop = call.isDone() && call.frame.position() == 0;
          queuedBytes -= drop ? call.frame.remaining() : 0;
          return drop;
        });
  }

  /**
   * Writes what the socket takes. False means that it filled up, and that nothing more is written
   * until a flush with {@code writable} set.
   */
  boolean flush(Pipe pipe, boolean writable) throws IOException {
    synchronized (this) {
      if (writing || (stalled ? !writable : queue.isEmpty())) {
        return true;
      }
      stalled = false;
      writing = true;
      stage();
    }
    while (true) {
      boolean complete = pipe.write(staged);
      synchronized (this) {
        stalled = !complete;
        if (stalled || queue.isEmpty()) {
          writing = false;
          return !stalled;
        }
        stage();
      }
    }
  }

  private void stage() {
    staged.compact();
    for (Call<?> call = queue.peek(); call != null && staged.hasRemaining(); call = queue.peek()) {
      ByteBuffer frame = call.frame;
      if (call.isDone() && frame.position() == 0) {
        queuedBytes -= queue.remove().frame.remaining();
        continue;
      }
      int count = Math.min(frame.remaining(), staged.remaining());
      staged
          .put(staged.position(), frame, frame.position(), count)
          .position(staged.position() + count);
      frame.position(frame.position() + count);
      queuedBytes -= count;
      if (!frame.hasRemaining()) {
        queue.remove();
      }
    }
    staged.flip();
  }
}
