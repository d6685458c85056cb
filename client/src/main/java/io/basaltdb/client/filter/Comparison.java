package io.basaltdb.client.filter;

/** An operator in either of its spellings. */
public sealed interface Comparison permits CompareOperator, CompareFilter.CompareOp {
  String name();
}
