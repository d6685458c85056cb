package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;

/** Keeps a page of the columns of each row. */
public final class ColumnPaginationFilter extends Filter {
  public ColumnPaginationFilter(int limit, int offset) {
    super(
        FilterWire.ColumnPaginationFilter.newBuilder()
            .setLimit((int) notNegative(limit))
            .setOffset((int) notNegative(offset))
            .build());
  }

  /** The page starts at this qualifier. */
  public ColumnPaginationFilter(int limit, byte[] firstQualifier) {
    super(
        FilterWire.ColumnPaginationFilter.newBuilder()
            .setLimit((int) notNegative(limit))
            .setColumnOffset(ByteString.copyFrom(firstQualifier))
            .build());
  }
}
