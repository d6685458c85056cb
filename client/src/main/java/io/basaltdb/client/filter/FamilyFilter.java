package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Keeps the cells whose family compares so with the operand. */
public final class FamilyFilter extends CompareFilter {
  public FamilyFilter(Comparison operator, ByteArrayComparable operand) {
    super(
        FilterWire.FamilyFilter.newBuilder()
            .setCompareFilter(comparison(operator, operand))
            .build());
  }
}
