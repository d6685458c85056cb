package io.basaltdb.master.catalog;

import io.basaltdb.proto.CallException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** The active master's catalog. Threads: any; futures complete on a thread that must not wait. */
public interface CatalogKeeper {
  /** Edits the catalog, without waiting for anything. If it throws, it has changed nothing. */
  interface Change<T> {
    T apply(CatalogEdit edit) throws CallException;
  }

  /** The last catalog that was stored. */
  Catalog catalog();

  /** Runs the change after all earlier ones; the future completes once it is on disk. */
  <T> CompletableFuture<T> submit(Change<T> change);

  /** Completes with the catalog as soon as it meets the condition, or else after the limit. */
  CompletableFuture<Catalog> awaitAtMost(Duration limit, Predicate<Catalog> condition);
}
