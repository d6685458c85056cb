package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;
import org.jspecify.annotations.Nullable;

/** Keeps the cells whose qualifier lies in a range. A null bound is no bound. */
public final class ColumnRangeFilter extends Filter {
  public ColumnRangeFilter(
      byte @Nullable [] min, boolean includeMin, byte @Nullable [] max, boolean includeMax) {
    super(
        bounds(min, max)
            .setMinColumnInclusive(includeMin)
            .setMaxColumnInclusive(includeMax)
            .build());
  }

  private static FilterWire.ColumnRangeFilter.Builder bounds(
      byte @Nullable [] min, byte @Nullable [] max) {
    var wire = FilterWire.ColumnRangeFilter.newBuilder();
    if (min != null) {
      wire.setMinColumn(ByteString.copyFrom(min));
    }
    if (max != null) {
      wire.setMaxColumn(ByteString.copyFrom(max));
    }
    return wire;
  }
}
