package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Equals no stored value. */
public final class NullComparator extends ByteArrayComparable {
  public NullComparator() {
    super(FilterWire.NullComparator.newBuilder().build());
  }
}
