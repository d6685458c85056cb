package io.basaltdb.server.rpc;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A registered service and the bounded pool for whatever of it may wait or run long. */
record Endpoint(RpcService service, ThreadPoolExecutor pool) {
  private static final int QUEUED_CALLS_PER_HANDLER = 256;

  static Endpoint start(RpcService service, RpcOptions options) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            options.handlerCount(),
            options.handlerCount(),
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(options.handlerCount() * QUEUED_CALLS_PER_HANDLER),
            new DefaultThreadFactory(options.name() + "-" + service.name(), true));
    pool.allowCoreThreadTimeOut(true);
    return new Endpoint(service, pool);
  }
}
