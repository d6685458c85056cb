package io.basaltdb.client.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltdb.client.Bytes;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.RpcWire;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Plays the server by hand, to do what real ones rarely do. */
@Timeout(60)
class RpcConnectionTest {
  private ServerSocket server;
  private RpcConnection connection;

  @BeforeEach
  void listen() throws IOException {
    server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    connection =
        new RpcConnection(server.getInetAddress().getHostAddress(), server.getLocalPort(), "Echo");
  }

  @AfterEach
  void close() throws IOException {
    connection.close();
    server.close();
  }

  private CompletableFuture<CommonWire.ClusterId> call(String text, Duration timeout) {
    return connection.call(
        "Echo",
        CommonWire.ClusterId.newBuilder().setClusterId(text).build(),
        CommonWire.ClusterId.parser(),
        timeout);
  }

  private CompletableFuture<CommonWire.ClusterId> call(String text) {
    return call(text, Duration.ofMinutes(1));
  }

  private Socket accept() throws IOException {
    Socket socket = server.accept();
    socket.getInputStream().skipNBytes(6);
    readFrame(socket);
    return socket;
  }

  private static byte[] readFrame(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return in.readNBytes(in.readInt());
  }

  /** Reads a request, and makes the frame that echoes it. */
  private static byte[] echo(Socket socket) throws IOException {
    InputStream request = new ByteArrayInputStream(readFrame(socket));
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    RpcWire.ResponseHeader.newBuilder()
        .setCallId(RpcWire.RequestHeader.parseDelimitedFrom(request).getCallId())
        .build()
        .writeDelimitedTo(reply);
    request.transferTo(reply);
    return Bytes.add(Bytes.toBytes(reply.size()), reply.toByteArray());
  }

  @Test
  void matchesRepliesOfAnySizeInAnyOrder() throws IOException {
    List<String> texts = Stream.of(1, 20_000_000, 16_370, 300_000, 0).map("x"::repeat).toList();
    var calls = texts.stream().map(this::call).toList();
    try (Socket socket = accept()) {
      Deque<byte[]> replies = new ArrayDeque<>();
      for (int i = 0; i < texts.size(); i++) {
        replies.push(echo(socket));
      }
      for (byte[] reply : replies) {
        socket.getOutputStream().write(reply, 0, 2);
        socket.getOutputStream().write(reply, 2, reply.length - 2);
      }
      assertThat(Futures.await(Futures.all(calls)))
          .extracting(reply -> reply.getClusterId().length())
          .containsExactly(1, 20_000_000, 16_370, 300_000, 0);
    }
  }

  @Test
  void spreadsManyGetsOverTwoSocketsAndClosesBoth() throws IOException {
    var request = CommonWire.ClusterId.newBuilder().setClusterId("row").build();
    var gets =
        Stream.generate(
                () ->
                    connection.call(
                        "Get", request, CommonWire.ClusterId.parser(), Duration.ofMinutes(1)))
            .limit(60)
            .toList();
    try (Socket first = accept();
        Socket second = accept()) {
      for (Socket socket : List.of(first, second)) {
        socket.getOutputStream().write(echo(socket));
      }
      assertThat(Futures.await(gets.get(0))).isEqualTo(request);
      assertThat(Futures.await(gets.get(24))).isEqualTo(request);
      connection.close();
      assertThat(gets).allMatch(CompletableFuture::isDone);
    }
  }

  @Test
  void neverSendsACallThatTimedOutInTheQueue() throws IOException {
    var blocker = call("x".repeat(30_000_000));
    assertThatThrownBy(() -> Futures.await(call("late", Duration.ofMillis(10))))
        .isInstanceOf(SocketTimeoutException.class);
    var next = call("next");
    try (Socket socket = accept()) {
      socket.getOutputStream().write(echo(socket));
      socket.getOutputStream().write(echo(socket));
      assertThat(Futures.await(blocker).getClusterId().length()).isEqualTo(30_000_000);
      assertThat(Futures.await(next).getClusterId()).isEqualTo("next");
    }
  }

  @Test
  void failsItsCallsWhenTheSocketBreaksAndConnectsAgain() throws IOException {
    var first = call("a");
    try (Socket socket = accept()) {
      socket.getOutputStream().write(Bytes.toBytes("not the protocol"));
      assertThatThrownBy(() -> Futures.await(first))
          .hasMessageContainingAll(connection.toString(), "protocol");
    }
    var second = call("b");
    try (Socket socket = accept()) {
      socket.getOutputStream().write(echo(socket));
      assertThat(Futures.await(second).getClusterId()).isEqualTo("b");
      server.close();
      var third = call("c");
      socket.shutdownOutput();
      assertThatThrownBy(() -> Futures.await(third)).hasMessageContaining("closed");
    }
    assertThatThrownBy(() -> Futures.await(call("d"))).isInstanceOf(ConnectException.class);
  }
}
