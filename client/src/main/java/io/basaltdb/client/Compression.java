package io.basaltdb.client;

/** How a family's files are compressed. */
public final class Compression {
  /** The algorithms that a schema can name. */
  public enum Algorithm {
    NONE,
    GZ,
    SNAPPY,
    LZ4,
    LZO,
    BZIP2,
    ZSTD
  }

  private Compression() {}
}
