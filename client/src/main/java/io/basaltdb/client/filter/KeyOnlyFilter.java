package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Empties every value, or replaces it by its length as an int. */
public final class KeyOnlyFilter extends Filter {
  public KeyOnlyFilter(boolean lengthAsValue) {
    super(FilterWire.KeyOnlyFilter.newBuilder().setLenAsVal(lengthAsValue).build());
  }

  public KeyOnlyFilter() {
    this(false);
  }
}
