package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Keeps the first cell of each row. */
public final class FirstKeyOnlyFilter extends Filter {
  public FirstKeyOnlyFilter() {
    super(FilterWire.FirstKeyOnlyFilter.newBuilder().build());
  }
}
