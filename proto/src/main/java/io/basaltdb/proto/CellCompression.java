package io.basaltdb.proto;

import io.airlift.compress.bzip2.BZip2HadoopStreams;
import io.airlift.compress.hadoop.HadoopStreams;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdHadoopStreams;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The formats in which a whole cell block may be compressed. A client names one by the class of its
 * Hadoop codec. Threads: any.
 */
public enum CellCompression {
  GZIP(hadoop("GzipCodec"), "org.apache.hadoop.hbase.io.compress.ReusableStreamGzipCodec"),
  DEFLATE(hadoop("DefaultCodec"), hadoop("DeflateCodec")),
  BZIP2(hadoop("BZip2Codec")),
  ZSTD(hadoop("ZStandardCodec")),
  SNAPPY(hadoop("SnappyCodec")),
  LZ4(hadoop("Lz4Codec"));

  /** One format's two directions. */
  interface Format {
    void compress(ByteBuf raw, ByteBuf out) throws IOException;

    /** Throws {@link #tooBig} rather than give more than {@code maxBytes}. */
    byte[] decompress(byte[] array, int offset, int length, int maxBytes) throws IOException;
  }

  // The list comes from List.of, which the checker cannot see.
  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> classNames;

  CellCompression(String... classNames) {
    this.classNames = List.of(classNames);
  }

  public static Optional<CellCompression> ofClassName(String className) {
    return Arrays.stream(values()).filter(each -> each.classNames.contains(className)).findFirst();
  }

  /** Consumes {@code raw} and appends its compressed form to {@code out}. */
  public void compress(ByteBuf raw, ByteBuf out) {
    try {
      format().compress(raw, out);
    } catch (IOException e) {
      throw new UncheckedIOException("Compressing in memory failed", e);
    }
  }

  /** Fails with REQUEST_TOO_BIG beyond {@code maxBytes}, and with DO_NOT_RETRY on damage. */
  public byte[] decompress(byte[] array, int offset, int length, int maxBytes)
      throws CallException {
    try {
      return format().decompress(array, offset, length, maxBytes);
    } catch (CallException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      // The decoders report damage with assorted unchecked exceptions.
      throw new CallException(
          ErrorKind.DO_NOT_RETRY, "The cell block is not valid " + this + " data: " + e, e);
    }
  }

  private Format format() {
    return switch (this) {
      case GZIP -> new Streamed(GZIPOutputStream::new, GZIPInputStream::new);
      case DEFLATE -> new Streamed(DeflaterOutputStream::new, InflaterInputStream::new);
      case BZIP2 -> new Streamed(new BZip2HadoopStreams());
      case ZSTD -> new Streamed(new ZstdHadoopStreams());
      case SNAPPY -> new ChunkedFormat(SnappyCompressor::new, SnappyDecompressor::new);
      case LZ4 -> new ChunkedFormat(Lz4Compressor::new, Lz4Decompressor::new);
    };
  }

  static CallException tooBig(int maxBytes) {
    return new CallException(
        ErrorKind.REQUEST_TOO_BIG,
        "The cell block expands to more than " + maxBytes + " bytes. Send less at once.");
  }

  private static String hadoop(String name) {
    return "org.apache.hadoop.io.compress." + name;
  }

  private interface Wrap<S> {
    S around(S stream) throws IOException;
  }

  private record Streamed(Wrap<OutputStream> packer, Wrap<InputStream> unpacker) implements Format {
    Streamed(HadoopStreams streams) {
      this(streams::createOutputStream, streams::createInputStream);
    }

    @Override
    public void compress(ByteBuf raw, ByteBuf out) throws IOException {
      try (OutputStream stream = packer.around(new ByteBufOutputStream(out))) {
        raw.readBytes(stream, raw.readableBytes());
      }
    }

    @Override
    public byte[] decompress(byte[] array, int offset, int length, int maxBytes)
        throws IOException {
      try (InputStream stream = unpacker.around(new ByteArrayInputStream(array, offset, length))) {
        byte[] raw = stream.readNBytes(maxBytes);
        if (raw.length == maxBytes && stream.read() >= 0) {
          throw tooBig(maxBytes);
        }
        return raw;
      }
    }
  }
}
