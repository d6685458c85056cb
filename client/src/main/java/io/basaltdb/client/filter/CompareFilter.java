package io.basaltdb.client.filter;

import com.google.protobuf.Message;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.FilterWire;
import org.jspecify.annotations.Nullable;

/** A filter that keeps what satisfies {@code stored OPERATOR operand}. */
public abstract class CompareFilter extends Filter {
  /** The older spelling of {@link CompareOperator}. */
  public enum CompareOp implements Comparison {
    LESS,
    LESS_OR_EQUAL,
    EQUAL,
    NOT_EQUAL,
    GREATER_OR_EQUAL,
    GREATER,
    NO_OP
  }

  CompareFilter(Message message) {
    super(message);
  }

  static FilterWire.CompareFilter comparison(
      Comparison operator, @Nullable ByteArrayComparable operand) {
    var wire = FilterWire.CompareFilter.newBuilder();
    return operand == null
        ? wire.setCompareOp(CommonWire.CompareType.NO_OP).build()
        : wire.setCompareOp(operand.operatorToWire(operator))
            .setComparator(operand.toWire())
            .build();
  }
}
