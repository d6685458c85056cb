package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;

/** Compares the part of a value that starts at an offset. */
public final class BinaryComponentComparator extends ByteArrayComparable {
  public BinaryComponentComparator(byte[] value, int offset) {
    super(
        FilterWire.BinaryComponentComparator.newBuilder()
            .setValue(ByteString.copyFrom(value))
            .setOffset(offset)
            .build());
  }
}
