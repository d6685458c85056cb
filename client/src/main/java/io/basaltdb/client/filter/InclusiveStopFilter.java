package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;

/** Ends the scan after this row. */
public final class InclusiveStopFilter extends Filter {
  public InclusiveStopFilter(byte[] lastRow) {
    super(
        FilterWire.InclusiveStopFilter.newBuilder()
            .setStopRowKey(ByteString.copyFrom(lastRow))
            .build());
  }
}
