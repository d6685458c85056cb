package io.basaltdb.proto;

import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Hadoop's framing for compressors that have no stream of their own. Each block is an int32 raw
 * length, then chunks of {@code int32 length | bytes} until they add up to it.
 *
 * <p>The library's streams for this format allocate whatever length the input claims.
 */
record ChunkedFormat(Supplier<Compressor> compressors, Supplier<Decompressor> decompressors)
    implements CellCompression.Format {

  /** Well within the buffers that the other side's codecs have by default. */
  private static final int BLOCK_BYTES = 32 * 1024;

  @Override
  public void compress(ByteBuf raw, ByteBuf out) {
    Compressor compressor = compressors.get();
    byte[] block = new byte[Math.min(raw.readableBytes(), BLOCK_BYTES)];
    byte[] chunk = new byte[compressor.maxCompressedLength(block.length)];
    while (raw.isReadable()) {
      int rawLength = Math.min(raw.readableBytes(), block.length);
      raw.readBytes(block, 0, rawLength);
      int length = compressor.compress(block, 0, rawLength, chunk, 0, chunk.length);
      out.writeInt(rawLength).writeInt(length).writeBytes(chunk, 0, length);
    }
  }

  @Override
  public byte[] decompress(byte[] array, int offset, int length, int maxBytes) throws IOException {
    Decompressor decompressor = decompressors.get();
    ByteBuffer input = ByteBuffer.wrap(array, offset, length);
    byte[] raw = CellView.NO_BYTES;
    int size = 0;
    while (input.hasRemaining()) {
      long blockEnd = size + Integer.toUnsignedLong(input.getInt());
      if (blockEnd > maxBytes) {
        throw CellCompression.tooBig(maxBytes);
      }
      if (blockEnd > raw.length) {
        raw = Arrays.copyOf(raw, (int) Math.min(maxBytes, Math.max(blockEnd, 2L * raw.length)));
      }
      while (size < blockEnd) {
        int chunkLength = input.getInt();
        if (chunkLength < 0 || chunkLength > input.remaining()) {
          throw new IOException("a chunk claims " + chunkLength + " bytes");
        }
        int room = (int) blockEnd - size;
        size += decompressor.decompress(array, input.position(), chunkLength, raw, size, room);
        input.position(input.position() + chunkLength);
      }
    }
    return size == raw.length ? raw : Arrays.copyOf(raw, size);
  }
}
