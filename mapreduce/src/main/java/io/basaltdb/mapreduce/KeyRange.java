package io.basaltdb.mapreduce;

import com.google.protobuf.ByteString;
import io.basaltdb.client.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Arrays;

/** Two row keys, seen as points on a line. */
record KeyRange(ByteString low, ByteString high) {
  static KeyRange of(byte[] low, byte[] high) {
    return new KeyRange(ByteString.copyFrom(low), ByteString.copyFrom(high));
  }

  private int digits() {
    return Math.max(low.size(), high.size());
  }

  private BigInteger point(ByteString key) {
    return new BigInteger(1, Arrays.copyOf(key.toByteArray(), digits()));
  }

  private BigInteger span() {
    return point(high).subtract(point(low));
  }

  /** The share of all keys that lies between the two. */
  BigDecimal width() {
    return new BigDecimal(span())
        .divide(
            new BigDecimal(BigInteger.ONE.shiftLeft(Byte.SIZE * digits())), MathContext.DECIMAL64);
  }

  /** A key between the two, for a range that has a width. */
  byte[] middle() {
    return Bytes.split(low.toByteArray(), high.toByteArray(), 1)[1];
  }

  /** How far along the key is, from 0 to 1. */
  float fraction(byte[] key) {
    BigInteger span = span();
    return span.signum() == 0
        ? 0
        : Math.max(
            0,
            Math.min(
                1,
                point(ByteString.copyFrom(key))
                        .subtract(point(low))
                        .shiftLeft(10)
                        .divide(span)
                        .floatValue()
                    / 1024));
  }
}
