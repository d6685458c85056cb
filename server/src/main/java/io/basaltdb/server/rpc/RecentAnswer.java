package io.basaltdb.server.rpc;

import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An answer that is used again for a moment, so that a crowd of new clients does not become a crowd
 * of ZooKeeper reads. A client that gets a stale one fails to connect and asks again. Thread-safe.
 */
final class RecentAnswer<R> implements RpcService.Function<R> {
  private static final long LIFE_NANOS = Duration.ofMillis(250).toNanos();

  interface Source {
    MessageLite find() throws IOException;
  }

  private record Found(MessageLite answer, long askedNanos) {}

  private final Source source;
  private volatile @Nullable Found last;

  RecentAnswer(Source source) {
    this.source = source;
  }

  @Override
  public MessageLite apply(R request) throws IOException {
    Found found = last;
    long now = System.nanoTime();
    if (found == null || now - found.askedNanos >= LIFE_NANOS) {
      found = new Found(source.find(), now);
      // An empty answer says "nobody yet", and whoever asks is waiting for that to change.
      last = found.answer.getSerializedSize() > 0 ? found : null;
    }
    return found.answer;
  }
}
