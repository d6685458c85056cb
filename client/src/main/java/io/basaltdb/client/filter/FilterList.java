package io.basaltdb.client.filter;

import com.google.protobuf.Message;
import io.basaltdb.proto.wire.FilterWire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keeps what all of its filters keep, or what any of them keeps. */
public final class FilterList extends Filter {
  /** All, or any. */
  public enum Operator {
    MUST_PASS_ALL,
    MUST_PASS_ONE
  }

  private final Operator operator;
  private final List<Filter> filters;

  public FilterList(Filter... filters) {
    this(Arrays.asList(filters));
  }

  public FilterList(List<? extends Filter> filters) {
    this(Operator.MUST_PASS_ALL, filters);
  }

  public FilterList(Operator operator, Filter... filters) {
    this(operator, Arrays.asList(filters));
  }

  public FilterList(Operator operator, List<? extends Filter> filters) {
    super(
        FilterWire.FilterList.newBuilder()
            .setOperator(FilterWire.FilterList.Operator.valueOf(operator.name()))
            .build());
    this.operator = operator;
    this.filters = new ArrayList<>(filters);
  }

  public void addFilter(Filter filter) {
    filters.add(filter);
  }

  public void addFilter(List<? extends Filter> more) {
    filters.addAll(more);
  }

  public List<Filter> getFilters() {
    return filters;
  }

  public Operator getOperator() {
    return operator;
  }

  public int size() {
    return filters.size();
  }

  @Override
  Message message() {
    return ((FilterWire.FilterList) super.message())
        .toBuilder().addAllFilters(filters.stream().map(Filter::toWire).toList()).build();
  }
}
