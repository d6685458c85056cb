package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;
import org.jspecify.annotations.Nullable;

/** Keeps the cells whose timestamp is that of a (matching) cell of a reference column. */
public final class DependentColumnFilter extends CompareFilter {
  public DependentColumnFilter(byte[] family, byte[] qualifier) {
    this(family, qualifier, false);
  }

  public DependentColumnFilter(byte[] family, byte[] qualifier, boolean dropReference) {
    this(family, qualifier, dropReference, CompareOperator.NO_OP, null);
  }

  public DependentColumnFilter(
      byte[] family,
      byte[] qualifier,
      boolean dropReference,
      Comparison operator,
      @Nullable ByteArrayComparable operand) {
    super(
        FilterWire.DependentColumnFilter.newBuilder()
            .setCompareFilter(comparison(operator, operand))
            .setColumnFamily(ByteString.copyFrom(family))
            .setColumnQualifier(ByteString.copyFrom(qualifier))
            .setDropDependentColumn(dropReference)
            .build());
  }
}
