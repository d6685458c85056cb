package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Keeps each row with this probability. */
public final class RandomRowFilter extends Filter {
  public RandomRowFilter(float chance) {
    super(FilterWire.RandomRowFilter.newBuilder().setChance(chance).build());
  }
}
