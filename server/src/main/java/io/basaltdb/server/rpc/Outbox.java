package io.basaltdb.server.rpc;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.basaltdb.proto.wire.RpcWire.ResponseHeader;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Frames a connection's replies and gathers them, so that a burst of them costs one system call.
 * Threads: the connection's event loop.
 */
final class Outbox {
  /**
   * Cell blocks up to this size are copied next to their neighbours; larger ones go as they are.
   */
  private static final int GATHER_BYTES = 16 * 1024;

  private final Channel channel;
  private final byte[] scratch = new byte[1024];
  private @Nullable ByteBuf gathered;
  private boolean unflushed;

  Outbox(Channel channel) {
    this.channel = channel;
  }

  /** Adds one frame, and takes over the cell block. */
  void add(ResponseHeader header, @Nullable MessageLite body, @Nullable ByteBuf cellBlock) {
    int messageBytes = delimitedSize(header) + (body == null ? 0 : delimitedSize(body));
    int cellBytes = cellBlock == null ? 0 : cellBlock.readableBytes();
    boolean copyCells = cellBytes <= GATHER_BYTES;
    byte[] messages = messageBytes <= scratch.length ? scratch : new byte[messageBytes];
    try {
      CodedOutputStream output = CodedOutputStream.newInstance(messages);
      output.writeMessageNoTag(header);
      if (body != null) {
        output.writeMessageNoTag(body);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("A message outgrew its stated size", e);
    }
    ByteBuf buffer = room(Integer.BYTES + messageBytes + (copyCells ? cellBytes : 0));
    buffer.writeInt(messageBytes + cellBytes).writeBytes(messages, 0, messageBytes);
    if (cellBlock == null) {
      return;
    }
    if (copyCells) {
      buffer.writeBytes(cellBlock);
      cellBlock.release();
    } else {
      passOnGathered();
      passOn(cellBlock);
    }
  }

  /** Adds bytes that are not a frame. */
  void addRaw(byte[] bytes) {
    room(bytes.length).writeBytes(bytes);
  }

  void flush() {
    passOnGathered();
    if (unflushed) {
      unflushed = false;
      channel.flush();
    }
  }

  private ByteBuf room(int bytes) {
    ByteBuf buffer = gathered;
    if (buffer == null || buffer.writableBytes() < bytes) {
      passOnGathered();
      buffer = channel.alloc().ioBuffer(Math.max(bytes, GATHER_BYTES));
      gathered = buffer;
    }
    return buffer;
  }

  private void passOnGathered() {
    ByteBuf buffer = gathered;
    if (buffer != null) {
      gathered = null;
      passOn(buffer);
    }
  }

  // A void promise sends a failure to the pipeline's exceptionCaught.
  @SuppressWarnings("FutureReturnValueIgnored")
  private void passOn(ByteBuf buffer) {
    unflushed = true;
    channel.write(buffer, channel.voidPromise());
  }

  private static int delimitedSize(MessageLite message) {
    return CodedOutputStream.computeMessageSizeNoTag(message);
  }
}
