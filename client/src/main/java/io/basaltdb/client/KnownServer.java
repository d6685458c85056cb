package io.basaltdb.client;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A server's address, looked up once for all callers and kept until one of them finds it wrong. */
final class KnownServer {
  private final Supplier<CompletableFuture<ServerName>> lookup;
  private @Nullable CompletableFuture<ServerName> current;

  KnownServer(Supplier<CompletableFuture<ServerName>> lookup) {
    this.lookup = lookup;
  }

  synchronized CompletableFuture<ServerName> get() {
    if (current == null || current.isCompletedExceptionally()) {
      current = lookup.get();
    }
    return current;
  }

  synchronized void forget() {
    if (current != null && current.isDone()) {
      current = null;
    }
  }
}
