package io.basaltdb.client.filter;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.FilterWire;

/** An operand, and the way in which stored bytes are compared with it. */
public abstract class ByteArrayComparable {
  private final Message message;

  ByteArrayComparable(Message message) {
    this.message = message;
  }

  static FilterWire.ByteArrayComparable operand(byte[] value) {
    return FilterWire.ByteArrayComparable.newBuilder().setValue(ByteString.copyFrom(value)).build();
  }

  /** Whether it knows less and greater, besides equal and unequal. */
  boolean orders() {
    return true;
  }

  final CommonWire.CompareType operatorToWire(Comparison operator) {
    if (!orders()
        && (operator.name().startsWith("LESS") || operator.name().startsWith("GREATER"))) {
      throw new IllegalArgumentException(
          getClass().getSimpleName() + " works only with EQUAL (=) and NOT_EQUAL (!=)");
    }
    return CommonWire.CompareType.valueOf(operator.name());
  }

  /** The form in which the comparator travels. */
  public final FilterWire.Comparator toWire() {
    return FilterWire.Comparator.newBuilder()
        .setName(Filter.WIRE_PACKAGE + message.getClass().getSimpleName())
        .setSerializedComparator(message.toByteString())
        .build();
  }
}
