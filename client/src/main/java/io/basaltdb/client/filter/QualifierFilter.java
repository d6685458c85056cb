package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Keeps the cells whose qualifier compares so with the operand. */
public final class QualifierFilter extends CompareFilter {
  public QualifierFilter(Comparison operator, ByteArrayComparable operand) {
    super(
        FilterWire.QualifierFilter.newBuilder()
            .setCompareFilter(comparison(operator, operand))
            .build());
  }
}
