package io.basaltdb.client;

/** What a family's Bloom filters hold. */
public enum BloomType {
  NONE,
  ROW,
  ROWCOL
}
