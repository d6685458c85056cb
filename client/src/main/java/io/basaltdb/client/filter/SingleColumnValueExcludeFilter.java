package io.basaltdb.client.filter;

import com.google.protobuf.Message;
import io.basaltdb.proto.wire.FilterWire;

/** A {@link SingleColumnValueFilter} that leaves the tested column out of the result. */
public final class SingleColumnValueExcludeFilter extends SingleColumnValueFilter {
  public SingleColumnValueExcludeFilter(
      byte[] family, byte[] qualifier, Comparison operator, byte[] value) {
    super(family, qualifier, operator, value);
  }

  public SingleColumnValueExcludeFilter(
      byte[] family, byte[] qualifier, Comparison operator, ByteArrayComparable operand) {
    super(family, qualifier, operator, operand);
  }

  @Override
  Message message() {
    return FilterWire.SingleColumnValueExcludeFilter.newBuilder()
        .setSingleColumnValueFilter((FilterWire.SingleColumnValueFilter) super.message())
        .build();
  }
}
