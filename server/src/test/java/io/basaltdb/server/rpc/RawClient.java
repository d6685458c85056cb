package io.basaltdb.server.rpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import io.basaltdb.proto.wire.RpcWire.ConnectionHeader;
import io.basaltdb.proto.wire.RpcWire.RequestHeader;
import io.basaltdb.proto.wire.RpcWire.ResponseHeader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.ByteBuffer;

/** A socket on which a test writes whatever bytes it likes. */
final class RawClient implements AutoCloseable {
  /** One frame from the server, with its body unread. */
  record Reply(ResponseHeader header, InputStream body) {
    String exceptionClass() {
      return header.getException().getExceptionClassName();
    }

    String exceptionText() {
      if (!header.hasException()) {
        return "";
      }
      String prefix = exceptionClass() + ": ";
      assertThat(header.getException().getStackTrace()).startsWith(prefix);
      return header.getException().getStackTrace().substring(prefix.length());
    }
  }

  static final String PREAMBLE = "HBas\0P";

  private final Socket socket;
  private final DataInputStream input;

  RawClient(RpcServer server) throws IOException {
    socket = new Socket(server.address().getAddress(), server.address().getPort());
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    input = new DataInputStream(socket.getInputStream());
  }

  static RawClient connect(RpcServer server, String service) throws IOException {
    return new RawClient(server)
        .send(PREAMBLE)
        .hello(ConnectionHeader.newBuilder().setServiceName(service));
  }

  static RequestHeader.Builder header(int callId, String method) {
    return RequestHeader.newBuilder().setCallId(callId).setMethodName(method).setRequestParam(true);
  }

  static byte[] frame(RequestHeader.Builder header, MessageLite body) throws IOException {
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    header.build().writeDelimitedTo(messages);
    body.writeDelimitedTo(messages);
    return withLength(messages.toByteArray());
  }

  static byte[] withLength(byte[] bytes) {
    return ByteBuffer.allocate(Integer.BYTES + bytes.length)
        .putInt(bytes.length)
        .put(bytes)
        .array();
  }

  RawClient hello(ConnectionHeader.Builder header) throws IOException {
    return send(withLength(header.build().toByteArray()));
  }

  RawClient send(String bytes) throws IOException {
    return send(bytes.getBytes(ISO_8859_1));
  }

  RawClient send(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
    return this;
  }

  RawClient call(int callId, String method, MessageLite body) throws IOException {
    return send(frame(header(callId, method), body));
  }

  int readInt() throws IOException {
    return input.readInt();
  }

  Reply reply() throws IOException {
    InputStream frame = new ByteArrayInputStream(input.readNBytes(input.readInt()));
    return new Reply(ResponseHeader.parseDelimitedFrom(frame), frame);
  }

  boolean closedByServer() throws IOException {
    return input.read() < 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
