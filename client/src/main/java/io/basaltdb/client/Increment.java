package io.basaltdb.client;

import io.basaltdb.proto.wire.ClientWire;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Adds to counters of one row. A counter is a long of 8 bytes, and an absent one is 0. */
public final class Increment extends Mutation {
  public Increment(byte[] row) {
    super(row, HConstants.LATEST_TIMESTAMP);
  }

  public Increment(Increment other) {
    super(other);
  }

  public Increment addColumn(byte[] family, byte @Nullable [] qualifier, long amount) {
    addCell(family, qualifier, getTimestamp(), Cell.Type.Put, Bytes.toBytes(amount));
    return this;
  }

  public Increment add(Cell cell) throws IOException {
    addCell(cell);
    return this;
  }

  /** Starts from a stored value only if its timestamp is in this range. */
  public Increment setTimeRange(long min, long max) {
    timeRange = new TimeRange(min, max);
    return this;
  }

  public TimeRange getTimeRange() {
    return timeRange;
  }

  /** With false, the call answers with an empty Result. */
  public Increment setReturnResults(boolean wanted) {
    putAttribute(RETURN_RESULTS, Bytes.toBytes(wanted));
    return this;
  }

  public boolean isReturnResults() {
    return flag(RETURN_RESULTS, true);
  }

  @Override
  public Increment setDurability(Durability durability) {
    super.setDurability(durability);
    return this;
  }

  @Override
  public Increment setTTL(long millis) {
    super.setTTL(millis);
    return this;
  }

  @Override
  public Increment copy() {
    return new Increment(this);
  }

  @Override
  ClientWire.MutationProto.MutationType type() {
    return ClientWire.MutationProto.MutationType.INCREMENT;
  }
}
