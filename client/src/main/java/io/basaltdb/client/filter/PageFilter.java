package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Keeps so many rows of each region. {@code Scan.setLimit} limits the whole scan. */
public final class PageFilter extends Filter {
  public PageFilter(long rows) {
    super(FilterWire.PageFilter.newBuilder().setPageSize(notNegative(rows)).build());
  }
}
