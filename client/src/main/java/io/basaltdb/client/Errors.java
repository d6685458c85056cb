package io.basaltdb.client;

import io.basaltdb.client.rpc.CallRefusedException;
import io.basaltdb.client.rpc.RemoteException;
import io.basaltdb.proto.ErrorKind;
import java.io.IOException;
import java.util.Set;
import javax.net.ssl.SSLException;

/** What the client makes of a failed attempt. */
final class Errors {
  /** A scan gets over these by opening a new scanner. */
  private static final Set<ErrorKind> LOST_SCANNER =
      Set.of(
          ErrorKind.UNKNOWN_SCANNER,
          ErrorKind.SCANNER_RESET,
          ErrorKind.OUT_OF_ORDER_SCANNER_NEXT,
          ErrorKind.LEASE);

  private static final Set<ErrorKind> BUSY =
      Set.of(
          ErrorKind.REGION_TOO_BUSY,
          ErrorKind.CALL_QUEUE_TOO_BIG,
          ErrorKind.CALL_DROPPED,
          ErrorKind.MULTI_ACTION_RESULT_TOO_LARGE);

  private Errors() {}

  static boolean isRetryable(Throwable failure) {
    if (failure instanceof RemoteException remote) {
      return ErrorKind.ofClassName(remote.className())
          .map(kind -> !kind.doNotRetry() || LOST_SCANNER.contains(kind))
          .orElse(!remote.doNotRetry());
    }
    return failure instanceof IOException
        && !(failure instanceof DoNotRetryIOException
            || failure instanceof CallRefusedException
            || failure instanceof SSLException
            || failure instanceof RetriesExhaustedException);
  }

  /** Whether the region or the master may be somewhere else by now. */
  static boolean mayHaveMoved(Throwable failure) {
    return isRetryable(failure)
        && !(failure instanceof RemoteException remote
            && ErrorKind.ofClassName(remote.className()).filter(BUSY::contains).isPresent());
  }

  /** The exception of the API for one that ends a call. */
  static Throwable forCaller(Throwable failure) {
    if (!(failure instanceof RemoteException remote)) {
      return failure;
    }
    String text = String.valueOf(remote.getMessage());
    IOException named =
        switch (ErrorKind.ofClassName(remote.className()).orElse(ErrorKind.DO_NOT_RETRY)) {
          case TABLE_NOT_FOUND ->
              new TableNotFoundException(sentence("Table %s does not exist", text));
          case TABLE_EXISTS -> new TableExistsException(sentence("Table %s already exists", text));
          case TABLE_NOT_ENABLED ->
              new TableNotEnabledException(sentence("Table %s is disabled", text));
          case TABLE_NOT_DISABLED ->
              new TableNotDisabledException(sentence("Table %s is enabled", text));
          case NAMESPACE_NOT_FOUND ->
              new NamespaceNotFoundException(sentence("Namespace %s does not exist", text));
          case NAMESPACE_EXISTS ->
              new NamespaceExistException(sentence("Namespace %s already exists", text));
          case NO_SUCH_COLUMN_FAMILY -> new NoSuchColumnFamilyException(text);
          case INVALID_FAMILY_OPERATION -> new InvalidFamilyOperationException(text);
          case SNAPSHOT_EXISTS -> new SnapshotExistsException(text);
          case SNAPSHOT_DOES_NOT_EXIST -> new SnapshotDoesNotExistException(text);
          case ACCESS_DENIED -> new AccessDeniedException(text);
          case UNKNOWN_REGION -> new UnknownRegionException(text);
          default -> new DoNotRetryIOException(text);
        };
    return named.initCause(remote);
  }

  /** HBase often gives a bare name as the whole message. */
  private static String sentence(String pattern, String text) {
    return text.contains(" ") ? text : pattern.replace("%s", text);
  }
}
