package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;

/** Keeps the cells whose qualifier starts with the prefix. */
public final class ColumnPrefixFilter extends Filter {
  public ColumnPrefixFilter(byte[] prefix) {
    super(
        FilterWire.ColumnPrefixFilter.newBuilder().setPrefix(ByteString.copyFrom(prefix)).build());
  }
}
