package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Ends the scan when the filter first rejects something. */
public final class WhileMatchFilter extends Filter {
  public WhileMatchFilter(Filter filter) {
    super(FilterWire.WhileMatchFilter.newBuilder().setFilter(filter.toWire()).build());
  }
}
