package io.basaltdb.store;

/**
 * What a head remembers of its row's spilled cells.
 *
 * @param cells how many there are, dead ones included
 * @param cellsAtPurge how many were left when the dead ones were last removed
 * @param judgedMoment retention rules that ended by this moment have nothing left to remove
 */
record Spill(long cells, long cellsAtPurge, long judgedMoment) {
  static final int BYTES = 3 * Long.BYTES;

  static Spill read(ByteSource in) {
    return new Spill(in.getLong(), in.getLong(), in.getLong());
  }

  void write(ByteSink out) {
    out.putLong(cells).putLong(cellsAtPurge).putLong(judgedMoment);
  }
}
