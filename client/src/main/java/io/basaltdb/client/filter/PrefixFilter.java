package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;

/** Keeps the rows whose key starts with the prefix. {@code Scan.setRowPrefixFilter} is cheaper. */
public final class PrefixFilter extends Filter {
  public PrefixFilter(byte[] prefix) {
    super(FilterWire.PrefixFilter.newBuilder().setPrefix(ByteString.copyFrom(prefix)).build());
  }
}
