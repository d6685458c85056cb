package io.basaltdb.bench.measure;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.SplittableRandom;

/** The standard row: a numbered key and ten columns of 100 bytes that do not compress. */
public final class Rows {
  public static final String MAIN_TABLE = "main";
  public static final int COLUMNS = 10;
  public static final int VALUE_BYTES = 100;
  public static final int KEY_BYTES = 12;

  private static final int POOL_BITS = 22;
  private static final byte[] POOL = new byte[(1 << POOL_BITS) + VALUE_BYTES];
  private static final byte[] FAMILY = {'f'};
  private static final byte[][] QUALIFIERS = new byte[COLUMNS][];

  static {
    new SplittableRandom(1).nextBytes(POOL);
    Arrays.setAll(QUALIFIERS, column -> ("c" + column).getBytes(US_ASCII));
  }

  private Rows() {}

  public static byte[] family() {
    return FAMILY;
  }

  public static byte[] qualifier(int column) {
    return QUALIFIERS[column];
  }

  /** Returns {@code row000000042} and the like, which sort as their numbers do. */
  public static byte[] key(int row) {
    byte[] key = Arrays.copyOf(new byte[] {'r', 'o', 'w'}, KEY_BYTES);
    int rest = row;
    for (int i = KEY_BYTES - 1; i >= 3; i--) {
      key[i] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    return key;
  }

  /** Returns the same bytes for the same arguments, so that a reader can check them. */
  public static byte[] value(int row, int column, int generation) {
    long cell = ((long) generation << 40) + (long) row * COLUMNS + column;
    int offset = (int) ((cell * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - POOL_BITS));
    return Arrays.copyOfRange(POOL, offset, offset + VALUE_BYTES);
  }

  /** Returns the bytes of keys, qualifiers and values in so many rows. */
  public static long liveBytes(int rows) {
    return (long) rows * (KEY_BYTES + COLUMNS * (qualifier(0).length + VALUE_BYTES));
  }
}
