package io.basaltdb.client;

/** An action on one row, which can be part of a batch. */
public sealed interface Row permits Get, Mutation, RowMutations, CheckAndMutate {
  byte[] getRow();
}
