package io.basaltdb.client;

import java.util.concurrent.CompletableFuture;

/**
 * Where a client that knows nothing yet asks for the master and for hbase:meta. One attempt a call.
 */
interface Registry {
  CompletableFuture<ServerName> master();

  CompletableFuture<ServerName> metaServer();

  /**
   * Whether a cluster has ever answered. Until then a failure more likely means a wrong address
   * than a failover.
   */
  boolean wasFound();
}
