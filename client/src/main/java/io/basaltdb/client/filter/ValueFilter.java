package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Keeps the cells whose value compares so with the operand. */
public final class ValueFilter extends CompareFilter {
  public ValueFilter(Comparison operator, ByteArrayComparable operand) {
    super(
        FilterWire.ValueFilter.newBuilder()
            .setCompareFilter(comparison(operator, operand))
            .build());
  }
}
