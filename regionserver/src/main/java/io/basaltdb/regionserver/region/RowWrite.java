package io.basaltdb.regionserver.region;

import io.basaltdb.proto.CellView;
import io.basaltdb.proto.Durability;
import io.basaltdb.store.Nonce;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Mutations of one row that happen together or not at all, and then their outcome. */
public final class RowWrite {
  final List<Mutation> mutations;
  @Nullable Condition condition;
  @Nullable Nonce nonce;
  private boolean hasDeadline;
  private long deadlineNanos;

  // Set by the checks.
  Durability durability = Durability.USE_DEFAULT;
  boolean readsRow;

  // The outcome.
  @Nullable IOException failure;
  boolean processed;
  List<CellView> results = List.of();

  public RowWrite(List<Mutation> mutations) {
    this.mutations = mutations;
  }

  public RowWrite condition(Condition required) {
    condition = required;
    return this;
  }

  /** Makes a retry with the same pair count once. A nonce of zero means none. */
  public RowWrite nonce(long group, long value) {
    nonce = value == 0 ? null : new Nonce(group, value);
    return this;
  }

  /** The write is dropped if it has had to wait until this {@link System#nanoTime}. */
  public RowWrite deadlineNanos(long nanoTime) {
    hasDeadline = true;
    deadlineNanos = nanoTime;
    return this;
  }

  public @Nullable IOException failure() {
    return failure;
  }

  /** False if the condition did not hold. */
  public boolean processed() {
    return processed;
  }

  /** The new cells of the Increments and Appends, sorted. */
  public List<CellView> results() {
    return results;
  }

  byte[] row() {
    return mutations.get(0).row;
  }

  boolean isOverdue() {
    return hasDeadline && System.nanoTime() - deadlineNanos > 0;
  }
}
