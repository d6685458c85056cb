package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Compares whole values as unsigned bytes. */
public final class BinaryComparator extends ByteArrayComparable {
  public BinaryComparator(byte[] value) {
    super(FilterWire.BinaryComparator.newBuilder().setComparable(operand(value)).build());
  }
}
