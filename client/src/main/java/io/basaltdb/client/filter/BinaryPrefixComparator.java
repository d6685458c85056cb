package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Compares the start of a value with the prefix. */
public final class BinaryPrefixComparator extends ByteArrayComparable {
  public BinaryPrefixComparator(byte[] prefix) {
    super(FilterWire.BinaryPrefixComparator.newBuilder().setComparable(operand(prefix)).build());
  }
}
