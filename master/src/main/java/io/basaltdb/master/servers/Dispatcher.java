package io.basaltdb.master.servers;

import io.basaltdb.client.rpc.Futures;
import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.plan.Command;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ServerName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the commands that are due and not yet under way, and gathers the answers. A command that
 * fails is forgotten, so that a later round of planning, which lists it again, repeats it.
 *
 * <p>Threads: the master's loop.
 */
public final class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  /** Also bounds the queue of answers. */
  private static final int MAX_COMMANDS_PER_SERVER = 64;

  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS, Runnable::run);

  private record Answer(Command command, Consumer<CatalogEdit> effect) {}

  private final ServerWatch servers;
  private final Runnable onAnswer;
  private final Map<ServerName, Set<Command.Key>> underWay = new HashMap<>();
  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();

  public Dispatcher(ServerWatch servers, Runnable onAnswer) {
    this.servers = servers;
    this.onAnswer = onAnswer;
  }

  public void send(List<Command> due) {
    for (Command command : due) {
      Set<Command.Key> keys =
          underWay.computeIfAbsent(command.region().owner(), server -> new HashSet<>());
      if (keys.size() < MAX_COMMANDS_PER_SERVER && keys.add(command.key())) {
        start(command);
      }
    }
  }

  /** Records the answers that have come since the last call. */
  public void collect(CatalogEdit edit) {
    for (Answer answer = answers.poll(); answer != null; answer = answers.poll()) {
      Command.Key key = answer.command().key();
      underWay.computeIfPresent(
          answer.command().region().owner(),
          (server, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
      answer.effect().accept(edit);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback sees every outcome.
  private void start(Command command) {
    RegionEntry region = command.region();
    LOG.debug(
        "{} {} in epoch {} on {}", command.kind(), region.info(), region.epoch(), region.owner());
    call(command)
        .whenComplete(
            (openFailure, failure) -> {
              if (failure == null) {
                openFailure.ifPresent(
                    why ->
                        LOG.error("{} did not open on {}: {}", region.info(), region.owner(), why));
                deliver(command, edit -> command.answered(edit, openFailure));
              } else {
                LOG.info(
                    "{} of {} on {} has no answer yet: {}",
                    command.kind(),
                    region.info(),
                    region.owner(),
                    Futures.unwrap(failure).toString());
                AFTER_A_PAUSE.execute(() -> deliver(command, edit -> {}));
              }
            });
  }

  private void deliver(Command command, Consumer<CatalogEdit> effect) {
    answers.add(new Answer(command, effect));
    onAnswer.run();
  }

  private CompletableFuture<Optional<String>> call(Command command) {
    RegionEntry region = command.region();
    try {
      ServerLink owner = servers.link(region.owner());
      return switch (command.kind()) {
        case OPEN ->
            owner.open(
                command.table(),
                region,
                region.status().getUnclean() ? servers.leaseLeftMillis() : 0);
        case PREPARE -> prepare(owner, region).handle((done, failure) -> Optional.empty());
        case CLOSE -> owner.closeRegion(region).thenApply(done -> Optional.empty());
        case FLUSH -> owner.checkpoint(region, false).thenApply(done -> Optional.empty());
      };
    } catch (CallException serverGone) {
      return CompletableFuture.failedFuture(serverGone);
    }
  }

  /**
   * Does the slow part of a close and reopen while the region still serves. It only saves time, so
   * a failure is no reason to stop.
   */
  private CompletableFuture<?> prepare(ServerLink owner, RegionEntry region) throws CallException {
    Optional<ServerName> destination = leavingFor(region);
    if (destination.isEmpty()) {
      return owner.checkpoint(region, true);
    }
    ServerLink target = servers.link(destination.get());
    // The second pass carries only what was written during the first.
    return owner
        .checkpoint(region, true)
        .thenCompose(done -> target.warm(region))
        .thenCompose(done -> owner.checkpoint(region, true))
        .thenCompose(done -> target.warm(region));
  }

  private static Optional<ServerName> leavingFor(RegionEntry region) {
    return region.destination().filter(server -> !server.equals(region.owner()));
  }
}
