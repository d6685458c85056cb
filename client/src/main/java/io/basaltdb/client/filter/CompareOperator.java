package io.basaltdb.client.filter;

/** How a stored value must compare with an operand. NO_OP matches nothing. */
public enum CompareOperator implements Comparison {
  LESS,
  LESS_OR_EQUAL,
  EQUAL,
  NOT_EQUAL,
  GREATER_OR_EQUAL,
  GREATER,
  NO_OP
}
