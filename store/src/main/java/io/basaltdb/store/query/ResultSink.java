package io.basaltdb.store.query;

import io.basaltdb.proto.CellView;

/** Takes the cells of a reply as they are read. */
public interface ResultSink {
  /** Copies the cell: the view moves on afterwards. */
  void add(CellView cell);

  /** The size of all cells added so far. */
  long sizeBytes();
}
