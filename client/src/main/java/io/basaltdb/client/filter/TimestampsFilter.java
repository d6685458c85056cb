package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;
import java.util.List;

/** Keeps the cells with one of these timestamps. */
public final class TimestampsFilter extends Filter {
  public TimestampsFilter(List<Long> timestamps, boolean canSeek) {
    super(
        FilterWire.TimestampsFilter.newBuilder()
            .addAllTimestamps(timestamps.stream().map(Filter::notNegative).sorted().toList())
            .setCanHint(canSeek)
            .build());
  }

  public TimestampsFilter(List<Long> timestamps) {
    this(timestamps, false);
  }
}
