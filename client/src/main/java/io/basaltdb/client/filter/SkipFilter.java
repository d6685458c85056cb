package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Drops a whole row if the filter rejects any of its cells. */
public final class SkipFilter extends Filter {
  public SkipFilter(Filter filter) {
    super(FilterWire.SkipFilter.newBuilder().setFilter(filter.toWire()).build());
  }
}
