package io.basaltdb.client.rpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.basaltdb.proto.wire.RpcWire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One request, encoded, and the future of its reply. */
final class Call<T> extends CompletableFuture<T> {
  private static final int MAX_FRAME_BYTES = 256 << 20;

  final int id;
  final String method;
  final boolean carriesCells;
  final long timeoutMillis;
  final long deadlineNanos;
  private final RpcConnection.Decoder<T> decoder;

  /** The bytes to send; the link takes them. */
  final ByteBuffer frame;

  Call(
      int id,
      String method,
      MessageLite request,
      List<ByteBuffer> cells,
      RpcConnection.Decoder<T> decoder,
      long timeoutMillis)
      throws IOException {
    this.id = id;
    this.method = method;
    this.decoder = decoder;
    this.carriesCells = !cells.isEmpty();
    this.timeoutMillis = Math.max(1, Math.min(timeoutMillis, Integer.MAX_VALUE));
    this.deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(this.timeoutMillis);
    this.frame = encode(request, cells);
  }

  private ByteBuffer encode(MessageLite request, List<ByteBuffer> cells) throws IOException {
    long cellBytes = 0;
    for (ByteBuffer block : cells) {
      cellBytes += block.remaining();
    }
    var builder =
        RpcWire.RequestHeader.newBuilder()
            .setCallId(id)
            .setMethodName(method)
            .setRequestParam(true)
            .setTimeout((int) timeoutMillis);
    if (cellBytes > 0) {
      builder.setCellBlockMeta(RpcWire.CellBlockMeta.newBuilder().setLength((int) cellBytes));
    }
    RpcWire.RequestHeader header = builder.build();
    int messageBytes =
        CodedOutputStream.computeMessageSizeNoTag(header)
            + CodedOutputStream.computeMessageSizeNoTag(request);
    if (messageBytes + cellBytes > MAX_FRAME_BYTES) {
      throw new CallRefusedException(
          "A %s request of %d bytes is above the limit of %d. Send less at once."
              .formatted(method, messageBytes + cellBytes, MAX_FRAME_BYTES));
    }
    int length = messageBytes + (int) cellBytes;
    ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + length).putInt(length);
    CodedOutputStream out = CodedOutputStream.newInstance(bytes.array(), Integer.BYTES, length);
    out.writeMessageNoTag(header);
    out.writeMessageNoTag(request);
    bytes.position(Integer.BYTES + messageBytes);
    for (ByteBuffer block : cells) {
      bytes.put(block.duplicate());
    }
    return bytes.flip();
  }

  void answer(CodedInputStream body, ByteBuffer cells) {
    T value;
    try {
      value = decoder.decode(body, cells);
    } catch (IOException | RuntimeException e) {
      completeExceptionally(new IOException("The reply to " + method + " is malformed: " + e, e));
      return;
    }
    complete(value);
  }
}
