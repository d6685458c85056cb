package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Keeps the rows whose key compares so with the operand. */
public final class RowFilter extends CompareFilter {
  public RowFilter(Comparison operator, ByteArrayComparable operand) {
    super(
        FilterWire.RowFilter.newBuilder().setCompareFilter(comparison(operator, operand)).build());
  }
}
