package io.basaltdb.client.rpc;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.basaltdb.proto.Tls;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Pipelined calls to one service of one server. It connects at the first call, and again at the
 * next call after a failure. It never retries.
 *
 * <p>A call fails with {@link RemoteException} if the server answered with an error, {@link
 * java.net.ConnectException} if the connection was refused, {@link java.net.SocketTimeoutException}
 * if time ran out, and another IOException if the connection broke.
 *
 * <p>Threads: any thread may call, and no call blocks. Futures complete on the connection's own
 * thread, so whatever is chained to them must not block.
 */
public final class RpcConnection implements AutoCloseable {
  /** Turns a reply into a value. Both arguments are valid only until it returns. */
  @FunctionalInterface
  public interface Decoder<T> {
    T decode(CodedInputStream body, ByteBuffer cells) throws IOException;
  }

  private final String host;
  private final int port;
  private final String service;
  private final @Nullable Tls tls;
  private final Consumer<RpcConnection> onSilence;
  private final AtomicInteger nextCallId = new AtomicInteger();
  private volatile @Nullable Link link;
  private boolean closed;

  public RpcConnection(String host, int port, String service) {
    this(host, port, service, null);
  }

  /** Through TLS, unless that is null. A failed handshake gives an SSLException. */
  public RpcConnection(String host, int port, String service, @Nullable Tls tls) {
    this(host, port, service, tls, connection -> {});
  }

  /** {@code onSilence} runs every second or two while calls wait and the server says nothing. */
  public RpcConnection(
      String host, int port, String service, @Nullable Tls tls, Consumer<RpcConnection> onSilence) {
    this.tls = tls;
    this.host = host;
    this.port = port;
    this.service = service;
    this.onSilence = onSilence;
  }

  /** A call with no cells in either direction. */
  public <T> CompletableFuture<T> call(
      String method, MessageLite request, Parser<T> reply, Duration timeout) {
    return call(
        method, request, List.of(), (body, cells) -> reply.parseFrom(body), timeout.toMillis());
  }

  /** A call whose cell block is the given pieces, which are copied before this returns. */
  public <T> CompletableFuture<T> call(
      String method,
      MessageLite request,
      List<ByteBuffer> cells,
      Decoder<T> decoder,
      long timeoutMillis) {
    try {
      int id = nextCallId.getAndIncrement() & Integer.MAX_VALUE;
      Call<T> call = new Call<>(id, method, request, cells, decoder, timeoutMillis);
      Link current = link;
      if (current == null || !current.offer(call)) {
        offerToNewLink(call);
      }
      return call;
    } catch (IOException e) {
      return failedFuture(e);
    }
  }

  private synchronized void offerToNewLink(Call<?> call) throws IOException {
    if (closed) {
      throw new CallRefusedException("The connection to " + this + " is closed");
    }
    Link current = link;
    if (current == null || !current.offer(call)) {
      current = new Link(host, port, service, tls, () -> onSilence.accept(this));
      current.offer(call);
      link = current;
      current.start();
    }
  }

  /** Fails the calls in flight with this cause. The next call connects again. */
  public void disconnect(IOException cause) {
    Link current = link;
    if (current != null) {
      current.end(cause);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    disconnect(new CallRefusedException("The connection to " + this + " is closed"));
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
