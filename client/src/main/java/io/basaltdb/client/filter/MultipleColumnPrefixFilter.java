package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.FilterWire;
import java.util.Arrays;

/** Keeps the cells whose qualifier starts with one of the prefixes. */
public final class MultipleColumnPrefixFilter extends Filter {
  public MultipleColumnPrefixFilter(byte[][] prefixes) {
    super(
        FilterWire.MultipleColumnPrefixFilter.newBuilder()
            .addAllSortedPrefixes(
                Arrays.stream(prefixes)
                    .sorted(Arrays::compareUnsigned)
                    .map(ByteString::copyFrom)
                    .distinct()
                    .toList())
            .build());
  }
}
