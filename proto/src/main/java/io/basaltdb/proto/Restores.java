package io.basaltdb.proto;

/** The attributes by which a job writes cells that earlier deletes do not hide. */
public final class Restores {
  /**
   * On a Get, which then reads nothing. It gives one cell: the qualifier is the region's end key,
   * and the timestamp is a moment after every write so far and no later than any to come.
   */
  public static final String ASKS_MOMENT = "basalt.moment";

  /** On a Put: that moment, as an int64. Markers written before it do not hide the Put's cells. */
  public static final String SINCE = "basalt.since";

  private Restores() {}
}
