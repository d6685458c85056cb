package io.basaltdb.regionserver.region;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.store.Edit;
import io.basaltdb.store.ReadMode;
import io.basaltdb.store.WouldBlockException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A group of edits that are on disk and have been acknowledged, on its way into the store. */
final class AnsweredEdits {
  private static final long READ_PATIENCE_MILLIS = 200;

  private final List<Edit> edits;
  private final CompletableFuture<@Nullable IOException> outcome = new CompletableFuture<>();

  AnsweredEdits(List<Edit> edits) {
    this.edits = List.copyOf(edits);
  }

  boolean change(byte[] row) {
    for (int i = 0; i < edits.size(); i++) {
      if (edits.get(i).changes(row)) {
        return true;
      }
    }
    return false;
  }

  /** Notes that the store has the edits or, given a failure, that it never will. */
  void settle(@Nullable IOException failure) {
    outcome.complete(failure);
  }

  /** For a read: returns only if the store has the edits, and does not wait out a stall. */
  void awaitBriefly(ReadMode mode) throws IOException {
    if (outcome.isDone()) {
      await();
      return;
    }
    if (mode == ReadMode.CACHED) {
      throw new WouldBlockException();
    }
    IOException stalled =
        new CallException(ErrorKind.REGION_TOO_BUSY, "The region is behind with applying writes");
    // Else the reads of one stalled region would come to hold all the pool's threads.
    requireApplied(
        outcome.copy().completeOnTimeout(stalled, READ_PATIENCE_MILLIS, MILLISECONDS).join());
  }

  /** Returns only if the store has the edits. */
  void await() throws IOException {
    requireApplied(outcome.join());
  }

  private static void requireApplied(@Nullable IOException failure) throws IOException {
    if (failure != null) {
      throw failure;
    }
  }
}
