package io.basaltdb.regionserver.region;

import io.basaltdb.store.Edit;
import io.basaltdb.store.ReadMode;
import io.basaltdb.store.WouldBlockException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A group of edits that are on disk and have been acknowledged, on its way into the store. */
final class AnsweredEdits {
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

  /** Returns only if the store has the edits. */
  void await(ReadMode mode) throws IOException {
    if (mode == ReadMode.CACHED && !outcome.isDone()) {
      throw new WouldBlockException();
    }
    IOException failure = outcome.join();
    if (failure != null) {
      throw failure;
    }
  }
}
