package io.basaltdb.client.filter;

import com.google.protobuf.Message;
import io.basaltdb.proto.wire.FilterWire;

/** Chooses on the server which rows and cells a read returns. An object here only describes it. */
public abstract class Filter {
  /** The package in which servers look for filters and comparators. */
  static final String WIRE_PACKAGE = "org.apache.hadoop.hbase.filter.";

  private final Message message;

  /** The message's name is the filter's. */
  Filter(Message message) {
    this.message = message;
  }

  /** Filters that can change after they were made override this. */
  Message message() {
    return message;
  }

  /** The form in which the filter travels. */
  public FilterWire.Filter toWire() {
    Message current = message();
    return FilterWire.Filter.newBuilder()
        .setName(WIRE_PACKAGE + current.getClass().getSimpleName())
        .setSerializedFilter(current.toByteString())
        .build();
  }

  /** A filter that travels as exactly this, whatever its kind. */
  public static Filter fromWire(FilterWire.Filter wire) {
    return new Filter(wire) {
      @Override
      public FilterWire.Filter toWire() {
        return wire;
      }
    };
  }

  static long notNegative(long number) {
    if (number < 0) {
      throw new IllegalArgumentException(
          "A filter's count or timestamp cannot be negative: " + number);
    }
    return number;
  }

  @Override
  public String toString() {
    String name = toWire().getName();
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
