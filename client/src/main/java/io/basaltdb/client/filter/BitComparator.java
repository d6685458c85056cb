package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;

/** Equals the values that leave any bit set when combined with the mask. */
public final class BitComparator extends ByteArrayComparable {
  public BitComparator(byte[] mask, BitwiseOp operator) {
    super(
        FilterWire.BitComparator.newBuilder()
            .setComparable(operand(mask))
            .setBitwiseOp(FilterWire.BitComparator.BitwiseOp.valueOf(operator.name()))
            .build());
  }

  /** How mask and value are combined. */
  public enum BitwiseOp {
    AND,
    OR,
    XOR
  }

  @Override
  boolean orders() {
    return false;
  }
}
