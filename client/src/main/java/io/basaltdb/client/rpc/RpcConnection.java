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
import java.util.concurrent.atomic.AtomicReferenceArray;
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
 * threads, so whatever is chained to them must not block.
 */
public final class RpcConnection implements AutoCloseable {
  /** Turns a reply into a value. Both arguments are valid only until it returns. */
  @FunctionalInterface
  public interface Decoder<T> {
    T decode(CodedInputStream body, ByteBuffer cells) throws IOException;
  }

  private static final int MAIN = 0;
  private static final int OVERFLOW = 1;

  /** With this many calls waiting, the server's thread for the socket has all that it can do. */
  private static final int BUSY_CALLS = 24;

  private final String host;
  private final int port;
  private final String service;
  private final @Nullable Tls tls;
  private final Consumer<RpcConnection> onSilence;
  private final AtomicInteger nextCallId = new AtomicInteger();
  private final AtomicReferenceArray<@Nullable Link> links = new AtomicReferenceArray<>(2);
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
      int lane = method.equals("Get") ? laneForGet() : MAIN;
      Link current = links.get(lane);
      if (current == null || !current.offer(call)) {
        offerToNewLink(lane, call);
      }
      return call;
    } catch (IOException e) {
      return failedFuture(e);
    }
  }

  /** A server reads cached rows on the thread of their socket, so a second socket adds a core. */
  private int laneForGet() {
    Link main = links.get(MAIN);
    Link overflow = links.get(OVERFLOW);
    // A Get made in a callback stays there, to leave with the others of its burst.
    if (Thread.currentThread().equals(overflow)) {
      return OVERFLOW;
    }
    int waiting = main == null ? 0 : main.inFlight();
    return waiting >= BUSY_CALLS && (overflow == null || waiting > overflow.inFlight())
        ? OVERFLOW
        : MAIN;
  }

  private synchronized void offerToNewLink(int lane, Call<?> call) throws IOException {
    if (closed) {
      throw new CallRefusedException("The connection to " + this + " is closed");
    }
    Link current = links.get(lane);
    if (current == null || !current.offer(call)) {
      current = new Link(host, port, service, tls, () -> onSilence.accept(this));
      current.offer(call);
      links.set(lane, current);
      current.start();
    }
  }

  /** Fails the calls in flight with this cause. The next call connects again. */
  public void disconnect(IOException cause) {
    for (int lane = 0; lane < links.length(); lane++) {
      Link current = links.get(lane);
      if (current != null) {
        current.end(cause);
      }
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
