package io.basaltdb.server.rpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.ExtensionRegistryLite;
import com.google.protobuf.InvalidProtocolBufferException;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.wire.RpcWire.RequestHeader;
import io.basaltdb.server.security.ServerTls;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's socket: turns its frames into calls, and their answers into frames.
 *
 * <p>A burst is what one wake-up of the event loop reads. Its calls run one after another, and the
 * answers that are ready by its end leave together. Answers from other threads queue up and leave
 * together too. The connection stops reading while the client has too many calls open or leaves its
 * answers unread.
 *
 * <p>Threads: the event loop, except where a method says otherwise.
 */
// Netty's futures of close and shutdown: there is nothing to do if those fail.
@SuppressWarnings("FutureReturnValueIgnored")
final class Connection extends ChannelInboundHandlerAdapter implements FrameReader.Receiver {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  /** The call id of an answer that concerns the whole connection. */
  static final int NO_CALL = -1;

  private static final int MAX_OPEN_CALLS = 4096;

  /** Pools can make answers faster than a busy event loop takes them over. */
  private static final int MAX_QUEUED_ANSWER_BYTES = 16 << 20;

  private final SocketChannel channel;
  private final Map<String, Endpoint> endpoints;
  private final RequestBudget budget;
  private final Semaphore lobby;
  private final RpcOptions options;
  private final FrameReader reader;
  private final Outbox outbox;
  private final List<Runnable> afterBurst = new ArrayList<>();

  // Both queues hold open calls only, which bounds them.
  private final Queue<RpcCall> answeredElsewhere = new ConcurrentLinkedQueue<>();
  private final Queue<Runnable> parked = new ConcurrentLinkedQueue<>();
  private final AtomicLong queuedAnswerBytes = new AtomicLong();
  private final AtomicBoolean drainScheduled = new AtomicBoolean();
  private final Runnable drain = this::drainAnswers;

  private @Nullable Peer peer;
  private @Nullable Future<?> stallCheck;
  private volatile String user = "";

  /** Where it is counted: in the lobby until its first call, and then at its service. */
  private @Nullable Semaphore seat;

  private int openCalls;
  private boolean inBurst;
  private boolean ending;
  private boolean progressed;
  private long unsentBytesAtLastCheck;

  Connection(
      SocketChannel channel,
      Map<String, Endpoint> endpoints,
      RequestBudget budget,
      Semaphore lobby,
      RpcOptions options) {
    this.channel = channel;
    this.endpoints = endpoints;
    this.budget = budget;
    this.lobby = lobby;
    this.options = options;
    this.reader = new FrameReader(this, budget, options.maxRequestBytes());
    this.outbox = new Outbox(channel);
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    if (!sitAt(lobby)) {
      channel.close();
      return;
    }
    long millis = options.stallLimit().toMillis();
    stallCheck =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(this::closeIfStalled, millis, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf input = (ByteBuf) message;
    inBurst = true;
    progressed = true;
    try {
      reader.read(input);
    } catch (IOException e) {
      LOG.warn("Closing the connection from {}: {}", channel.remoteAddress(), e.getMessage());
      outbox.add(Failures.header(NO_CALL, e), null, null);
      end();
    } finally {
      input.release();
    }
    regulate();
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    endBurst();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    progressed = true;
    if (channel.isWritable()) {
      resumeParked();
    }
    regulate();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (stallCheck != null) {
      stallCheck.cancel(false);
    }
    if (seat != null) {
      seat.release();
    }
    reader.stop();
    endBurst();
    resumeParked();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause.getCause() instanceof SSLException refusal) {
      // Its text for what is not TLS goes on with a dump of all that the client sent.
      String reason =
          refusal instanceof NotSslRecordException ? "it does not use TLS" : refusal.getMessage();
      LOG.warn("Closing the connection from {}: {}", channel.remoteAddress(), reason);
    } else if (cause instanceof IOException) {
      LOG.debug("Lost the connection from {}", channel.remoteAddress(), cause);
    } else {
      LOG.error("Closing the connection from {}", channel.remoteAddress(), cause);
    }
    channel.close();
  }

  @Override
  public boolean preamble(byte[] bytes) throws IOException {
    Preamble preamble = Preamble.parse(bytes);
    switch (preamble) {
      case SIMPLE -> {}
      case SASL -> outbox.addRaw(Preamble.fallBackToSimple());
      case PRINCIPAL_QUERY ->
          refused(
              NO_CALL,
              new CallException(ErrorKind.SECURITY_NOT_ENABLED, "This server has no security"));
      case CLUSTER_ID_QUERY -> {
        // Its answer has the shape of GetClusterId's.
        reader.stop();
        ending = true;
        Peer registry = Peer.withoutCells(endpoints, ClientMetaService.NAME);
        RequestHeader header =
            RequestHeader.newBuilder()
                .setCallId(NO_CALL)
                .setMethodName(ClientMetaService.GET_CLUSTER_ID)
                .build();
        start(registry, header, new byte[0], 0, 0);
      }
    }
    return preamble == Preamble.SIMPLE || preamble == Preamble.SASL;
  }

  @Override
  public void frame(byte[] frame) throws IOException {
    boolean started = false;
    try {
      if (peer == null) {
        peer = Peer.parse(frame, endpoints);
        user = ServerTls.user(channel);
      } else {
        CodedInputStream input = CodedInputStream.newInstance(frame);
        RequestHeader header =
            input.readMessage(RequestHeader.parser(), ExtensionRegistryLite.getEmptyRegistry());
        int bodyBytes = header.getRequestParam() ? input.readRawVarint32() : 0;
        if (seat == peer.endpoint().seats() || sitAt(peer.endpoint().seats())) {
          started = true;
          start(peer, header, frame, input.getTotalBytesRead(), bodyBytes);
        } else {
          turnAway(header.getCallId());
        }
      }
    } catch (InvalidProtocolBufferException e) {
      throw new CallException(
          ErrorKind.FATAL_CONNECTION, "A frame's header is malformed: " + e.getMessage(), e);
    } finally {
      if (!started) {
        budget.release(frame.length);
      }
    }
  }

  @Override
  public void refused(int callId, CallException reason) {
    outbox.add(Failures.header(callId, reason), null, null);
    if (reason.kind() == ErrorKind.REQUEST_TOO_BIG) {
      end();
    }
  }

  private boolean sitAt(Semaphore seats) {
    if (!seats.tryAcquire()) {
      return false;
    }
    if (seat != null) {
      seat.release();
    }
    seat = seats;
    return true;
  }

  /** In answer to a call, since clients then back off, and can tell their user why. */
  private void turnAway(int callId) {
    String reason =
        "The server has %d connections, which is its limit (%s). Share connections, or close them."
            .formatted(options.maxConnections(), RpcOptions.MAX_CONNECTIONS_KEY);
    refused(callId, new CallException(ErrorKind.CALL_QUEUE_TOO_BIG, reason));
    end();
  }

  private void start(Peer from, RequestHeader header, byte[] frame, int bodyOffset, int bodyBytes) {
    openCalls++;
    new RpcCall(this, from, header, frame).start(header.getMethodName(), bodyOffset, bodyBytes);
  }

  String user() {
    return user;
  }

  int maxRequestBytes() {
    return options.maxRequestBytes();
  }

  SocketChannel channel() {
    return channel;
  }

  /** Whether this thread is the event loop, in the middle of a burst of this connection. */
  boolean inBurst() {
    return channel.eventLoop().inEventLoop() && inBurst;
  }

  void afterBurst(Runnable action) {
    afterBurst.add(action);
  }

  /** Sends a call's answer. Any thread. */
  void answered(RpcCall call) {
    budget.release(call.requestBytes());
    if (inBurst()) {
      send(call);
      return;
    }
    queuedAnswerBytes.addAndGet(call.answerBytes());
    answeredElsewhere.add(call);
    AnswerBurst.wake(this);
  }

  /** Has the event loop send the answers that are queued. Any thread. */
  void wake() {
    if (!drainScheduled.get() && drainScheduled.compareAndSet(false, true)) {
      try {
        channel.eventLoop().execute(drain);
      } catch (RejectedExecutionException serverClosed) {
        drainScheduled.set(false);
        for (RpcCall lost; (lost = answeredElsewhere.poll()) != null; ) {
          lost.discardAnswer();
        }
      }
    }
  }

  /** Keeps work for later if the client is behind with reading its answers. Any thread. */
  boolean parkIfCongested(Runnable resume) {
    if (!congested()) {
      return false;
    }
    parked.add(resume);
    if (!congested()) {
      resumeParked();
    }
    return true;
  }

  boolean congested() {
    return (!channel.isWritable() || queuedAnswerBytes.get() > MAX_QUEUED_ANSWER_BYTES)
        && channel.isActive();
  }

  private void resumeParked() {
    for (Runnable resume; !congested() && (resume = parked.poll()) != null; ) {
      resume.run();
    }
  }

  private void send(RpcCall call) {
    openCalls--;
    call.writeAnswer(outbox);
  }

  private void drainAnswers() {
    drainScheduled.set(false);
    flush();
  }

  private void endBurst() {
    // These come first since they start disk writes, which then overlap with the socket's.
    for (int i = 0; i < afterBurst.size(); i++) {
      afterBurst.get(i).run();
    }
    afterBurst.clear();
    inBurst = false;
    flush();
  }

  private void flush() {
    long takenBytes = 0;
    for (RpcCall call; (call = answeredElsewhere.poll()) != null; ) {
      takenBytes += call.answerBytes();
      send(call);
    }
    outbox.flush();
    if (takenBytes > 0) {
      queuedAnswerBytes.addAndGet(-takenBytes);
      resumeParked();
    }
    if (ending && openCalls == 0 && !channel.isOutputShutdown()) {
      // Closing with input unread would reset the connection and could lose the last answer.
      channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> channel.shutdownOutput());
    }
    regulate();
  }

  /** Takes no more calls, and ends the connection once the open ones are answered. */
  private void end() {
    ending = true;
    reader.stop();
  }

  private void regulate() {
    boolean read = openCalls < MAX_OPEN_CALLS && channel.isWritable();
    if (read != channel.config().isAutoRead()) {
      progressed = true;
      channel.config().setAutoRead(read);
    }
  }

  /** A client that stops in mid-request, or never reads, must not hold memory for ever. */
  private void closeIfStalled() {
    long unsentBytes = channel.bytesBeforeWritable();
    boolean waitsForClient =
        channel.config().isAutoRead() ? reader.expectsMore() : !channel.isWritable();
    if (waitsForClient && !progressed && unsentBytes == unsentBytesAtLastCheck) {
      LOG.warn("Closing the connection from {}: it has stalled", channel.remoteAddress());
      channel.close();
    }
    progressed = false;
    unsentBytesAtLastCheck = unsentBytes;
  }
}
