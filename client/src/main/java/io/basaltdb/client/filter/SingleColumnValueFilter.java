package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.basaltdb.proto.wire.FilterWire;

/**
 * Keeps the rows in which one column compares so with the operand, and by default those that lack
 * the column.
 */
public class SingleColumnValueFilter extends Filter {
  private boolean filterIfMissing;
  private boolean latestVersionOnly = true;

  public SingleColumnValueFilter(
      byte[] family, byte[] qualifier, Comparison operator, byte[] value) {
    this(family, qualifier, operator, new BinaryComparator(value));
  }

  public SingleColumnValueFilter(
      byte[] family, byte[] qualifier, Comparison operator, ByteArrayComparable operand) {
    super(
        FilterWire.SingleColumnValueFilter.newBuilder()
            .setColumnFamily(ByteString.copyFrom(family))
            .setColumnQualifier(ByteString.copyFrom(qualifier))
            .setCompareOp(operand.operatorToWire(operator))
            .setComparator(operand.toWire())
            .build());
  }

  /** With true, rows that lack the column are dropped. */
  public void setFilterIfMissing(boolean drop) {
    filterIfMissing = drop;
  }

  public boolean getFilterIfMissing() {
    return filterIfMissing;
  }

  /** With false, any version may match. */
  public void setLatestVersionOnly(boolean only) {
    latestVersionOnly = only;
  }

  public boolean getLatestVersionOnly() {
    return latestVersionOnly;
  }

  @Override
  Message message() {
    return ((FilterWire.SingleColumnValueFilter) super.message())
        .toBuilder()
            .setFilterIfMissing(filterIfMissing)
            .setLatestVersionOnly(latestVersionOnly)
            .build();
  }
}
