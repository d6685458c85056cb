package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;

/** Keeps only the cells of this column whose value compares so with the operand. */
public final class ColumnValueFilter extends Filter {
  public ColumnValueFilter(
      byte[] family, byte[] qualifier, Comparison operator, ByteArrayComparable operand) {
    super(
        FilterWire.ColumnValueFilter.newBuilder()
            .setFamily(ByteString.copyFrom(family))
            .setQualifier(ByteString.copyFrom(qualifier))
            .setCompareOp(operand.operatorToWire(operator))
            .setComparator(operand.toWire())
            .build());
  }

  public ColumnValueFilter(byte[] family, byte[] qualifier, Comparison operator, byte[] value) {
    this(family, qualifier, operator, new BinaryComparator(value));
  }
}
