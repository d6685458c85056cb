package io.basaltdb.client;

import com.google.protobuf.ByteString;
import io.basaltdb.client.filter.BinaryComparator;
import io.basaltdb.client.filter.CompareOperator;
import io.basaltdb.client.filter.Comparison;
import io.basaltdb.client.filter.Filter;
import io.basaltdb.proto.wire.ClientWire;
import io.basaltdb.proto.wire.CommonWire;
import org.jspecify.annotations.Nullable;

/** Mutations that take effect only if a condition on their row holds at that moment. */
public final class CheckAndMutate implements Row {
  private final ClientWire.Condition condition;
  private final Row action;

  private CheckAndMutate(ClientWire.Condition condition, Row action) {
    if (!condition.hasFamily() && !condition.hasFilter()) {
      throw new IllegalStateException("Give a condition first: ifEquals, ifNotExists or ifMatches");
    }
    if (!condition.getRow().equals(ByteString.copyFrom(action.getRow()))) {
      throw new IllegalArgumentException("The condition and the mutation must be of the same row");
    }
    this.condition = condition;
    this.action = action;
  }

  public static Builder newBuilder(byte[] row) {
    return new Builder(row);
  }

  @Override
  public byte[] getRow() {
    return action.getRow();
  }

  /** The Mutation or RowMutations. */
  public Row getAction() {
    return action;
  }

  ClientWire.Condition condition() {
    return condition;
  }

  /** Takes one condition, then the action. */
  public static final class Builder {
    private final ClientWire.Condition.Builder condition = ClientWire.Condition.newBuilder();

    private Builder(byte[] row) {
      condition.setRow(ByteString.copyFrom(row));
    }

    /** Holds if the column is absent or its value is empty. */
    public Builder ifNotExists(byte[] family, byte @Nullable [] qualifier) {
      return ifEquals(family, qualifier, null);
    }

    public Builder ifEquals(byte[] family, byte @Nullable [] qualifier, byte @Nullable [] value) {
      return ifMatches(family, qualifier, CompareOperator.EQUAL, value);
    }

    /** Holds if {@code value OPERATOR stored}. Filters compare the other way round. */
    public Builder ifMatches(
        byte[] family, byte @Nullable [] qualifier, Comparison operator, byte @Nullable [] value) {
      condition
          .clearFilter()
          .setFamily(ByteString.copyFrom(family))
          .setQualifier(ByteString.copyFrom(KeyValue.orEmpty(qualifier)))
          .setCompareType(CommonWire.CompareType.valueOf(operator.name()))
          .setComparator(new BinaryComparator(KeyValue.orEmpty(value)).toWire());
      return this;
    }

    /** Holds if the filter lets any cell of the row through. */
    public Builder ifMatches(Filter filter) {
      condition
          .clearFamily()
          .clearQualifier()
          .clearCompareType()
          .clearComparator()
          .setFilter(filter.toWire());
      return this;
    }

    /** Checks only cells in this range. */
    public Builder timeRange(TimeRange range) {
      condition.setTimeRange(range.toWire());
      return this;
    }

    public CheckAndMutate build(Mutation mutation) {
      return new CheckAndMutate(condition.build(), mutation);
    }

    public CheckAndMutate build(RowMutations mutations) {
      return new CheckAndMutate(condition.build(), mutations);
    }
  }
}
