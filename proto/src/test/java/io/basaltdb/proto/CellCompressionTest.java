package io.basaltdb.proto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CellCompressionTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "io.compress.GzipCodec",
        "io.compress.DefaultCodec",
        "io.compress.DeflateCodec",
        "io.compress.BZip2Codec",
        "io.compress.SnappyCodec",
        "hbase.io.compress.ReusableStreamGzipCodec",
        "io.compress.Lz4Codec"
      })
  void exchangesBlocksWithTheStockCodec(String name) throws Exception {
    String className = "org.apache.hadoop." + name;
    CompressionCodec stock =
        ReflectionUtils.newInstance(
            Class.forName(className).asSubclass(CompressionCodec.class), new Configuration());
    CellCompression ours = CellCompression.ofClassName(className).orElseThrow();
    for (int size : new int[] {1, 1000, 300_000}) {
      byte[] raw = sample(size);
      try (InputStream in =
          stock.createInputStream(new ByteArrayInputStream(compress(ours, raw)))) {
        assertThat(in.readAllBytes()).isEqualTo(raw);
      }
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = stock.createOutputStream(packed)) {
        out.write(raw, 0, size / 20);
        out.write(raw, size / 20, size - size / 20);
      }
      assertThat(ours.decompress(packed.toByteArray(), 0, packed.size(), size)).isEqualTo(raw);
    }
  }

  @ParameterizedTest
  @EnumSource(CellCompression.class)
  void refusesBlocksThatExpandPastTheLimitOrAreCutShort(CellCompression compression)
      throws CallException {
    byte[] raw = sample(50_000);
    byte[] packed = compress(compression, raw);
    assertThat(compression.decompress(packed, 0, packed.length, raw.length)).isEqualTo(raw);
    assertThatThrownBy(() -> compression.decompress(packed, 0, packed.length, raw.length - 1))
        .hasFieldOrPropertyWithValue("kind", ErrorKind.REQUEST_TOO_BIG);
    assertThatThrownBy(() -> compression.decompress(packed, 0, packed.length / 2, raw.length))
        .hasFieldOrPropertyWithValue("kind", ErrorKind.DO_NOT_RETRY);
  }

  /** Noise, then something that compresses. */
  private static byte[] sample(int size) {
    byte[] raw = new byte[size];
    new Random(size).nextBytes(raw);
    Arrays.fill(raw, size / 2, size, (byte) 'x');
    return raw;
  }

  private static byte[] compress(CellCompression compression, byte[] raw) {
    ByteBuf packed = Unpooled.buffer();
    compression.compress(Unpooled.wrappedBuffer(raw), packed);
    return ByteBufUtil.getBytes(packed);
  }
}
