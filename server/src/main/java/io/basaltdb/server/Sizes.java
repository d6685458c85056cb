package io.basaltdb.server;

/** Sizes in the units of HBase's protocol. */
public final class Sizes {
  private static final int MEBIBYTE_SHIFT = 20;

  private Sizes() {}

  /** Rounded up, since Spark skips a split whose size is zero. */
  public static int mebibytes(long bytes) {
    return Math.toIntExact((bytes + (1 << MEBIBYTE_SHIFT) - 1) >> MEBIBYTE_SHIFT);
  }
}
