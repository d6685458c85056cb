package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Keeps the first cells of a row. It is meant for Gets: it ends a scan at the first wider row. */
public final class ColumnCountGetFilter extends Filter {
  public ColumnCountGetFilter(int cells) {
    super(FilterWire.ColumnCountGetFilter.newBuilder().setLimit((int) notNegative(cells)).build());
  }
}
