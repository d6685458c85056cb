package io.basaltdb.client.filter;

import io.basaltdb.client.Bytes;
import io.basaltdb.proto.wire.FilterWire;

/** Compares values of 8 bytes as signed longs. */
public final class LongComparator extends ByteArrayComparable {
  public LongComparator(long value) {
    super(
        FilterWire.LongComparator.newBuilder()
            .setComparable(operand(Bytes.toBytes(value)))
            .build());
  }
}
