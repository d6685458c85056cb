package io.basaltdb.client.filter;

import io.basaltdb.client.Bytes;
import io.basaltdb.proto.wire.FilterWire;
import java.math.BigDecimal;

/** Compares values as the decimals that {@code Bytes.toBytes} writes. */
public final class BigDecimalComparator extends ByteArrayComparable {
  public BigDecimalComparator(BigDecimal value) {
    super(
        FilterWire.BigDecimalComparator.newBuilder()
            .setComparable(operand(Bytes.toBytes(value)))
            .build());
  }
}
