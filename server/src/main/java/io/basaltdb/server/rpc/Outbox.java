package io.basaltdb.server.rpc;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.basaltdb.proto.wire.RpcWire.ResponseHeader;
import io.basaltdb.server.memory.MemoryAccount;
import io.basaltdb.server.memory.MemoryBudget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Frames a connection's replies and gathers them, so that a burst of them costs one system call.
 * Each buffer is charged to the budget until the socket has taken it.
 *
 * <p>Threads: the connection's event loop.
 */
final class Outbox {
  /**
   * Cell blocks up to this size are copied next to their neighbours; larger ones go as they are.
   */
  private static final int GATHER_BYTES = 16 * 1024;

  private final Channel channel;
  private final MemoryBudget.Client memory;
  private final Runnable onCaughtUp;
  private final byte[] scratch = new byte[1024];
  private @Nullable ByteBuf gathered;
  private boolean unflushed;
  private int unsentBuffers;
  private boolean behind;
  private long passedBytes;

  /** {@code onCaughtUp} runs when it stops being {@link #behind}. */
  Outbox(Channel channel, MemoryBudget.Client memory, Runnable onCaughtUp) {
    this.channel = channel;
    this.memory = memory;
    this.onCaughtUp = onCaughtUp;
  }

  /** Adds a frame with no body. */
  void add(ResponseHeader header) {
    addMessages(header, null, 0, 0);
  }

  /** Adds one frame. It takes over the cell block, and the call's charge for it. */
  void add(
      ResponseHeader header,
      @Nullable MessageLite body,
      @Nullable ByteBuf cellBlock,
      MemoryAccount call) {
    int cellBytes = cellBlock == null ? 0 : cellBlock.readableBytes();
    boolean copyCells = cellBytes <= GATHER_BYTES;
    try {
      ByteBuf buffer = addMessages(header, body, cellBytes, copyCells ? cellBytes : 0);
      if (cellBlock != null && copyCells) {
        buffer.writeBytes(cellBlock);
      } else if (cellBlock != null) {
        passOnGathered();
        MemoryAccount account = memory.open();
        call.moveTo(account, MemoryAccount.ofBuffers(cellBytes));
        passOn(cellBlock.retain(), account);
      }
    } finally {
      ReferenceCountUtil.release(cellBlock);
    }
  }

  /** Whether the socket did not take all that was flushed, and has not since. */
  boolean behind() {
    return behind;
  }

  boolean holdsMemory() {
    return unsentBuffers > 0;
  }

  /** Rises by about as many bytes as the socket takes, in the middle of a buffer too. */
  long sentBytes() {
    // As Netty's own idle check does; a promise would tell of no progress through TLS.
    ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
    return unsent == null
        ? passedBytes
        : passedBytes - unsent.totalPendingWriteBytes() + unsent.currentProgress();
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
      behind = unsentBuffers > 0;
    }
  }

  private ByteBuf addMessages(
      ResponseHeader header, @Nullable MessageLite body, int cellBytes, int spareBytes) {
    int messageBytes = delimitedSize(header) + (body == null ? 0 : delimitedSize(body));
    ByteBuf buffer = room(Integer.BYTES + messageBytes + spareBytes);
    buffer.writeInt(messageBytes + cellBytes);
    boolean small = messageBytes <= scratch.length;
    CodedOutputStream output =
        small
            ? CodedOutputStream.newInstance(scratch)
            : CodedOutputStream.newInstance(new ByteBufOutputStream(buffer));
    try {
      output.writeMessageNoTag(header);
      if (body != null) {
        output.writeMessageNoTag(body);
      }
      output.flush();
    } catch (IOException e) {
      throw new UncheckedIOException("A message outgrew its stated size", e);
    }
    return small ? buffer.writeBytes(scratch, 0, messageBytes) : buffer;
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
      MemoryAccount account = memory.open();
      account.force(buffer.capacity());
      passOn(buffer, account);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The listener handles both outcomes.
  private void passOn(ByteBuf buffer, MemoryAccount account) {
    unflushed = true;
    unsentBuffers++;
    passedBytes += buffer.readableBytes();
    channel.write(buffer).addListener(written -> sent(account, written.cause()));
  }

  private void sent(MemoryAccount account, @Nullable Throwable failure) {
    account.close();
    unsentBuffers--;
    if (failure != null && channel.isActive()) {
      channel.pipeline().fireExceptionCaught(failure);
    } else if (behind && unsentBuffers == 0) {
      behind = false;
      onCaughtUp.run();
    }
  }

  private static int delimitedSize(MessageLite message) {
    return CodedOutputStream.computeMessageSizeNoTag(message);
  }
}
