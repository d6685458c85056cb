package io.basaltdb.proto;

import java.util.Arrays;
import java.util.Optional;

/**
 * Why a call failed. On the wire each kind is the name of an exception class, which stock clients
 * load and react to. A name that starts with a dot lies in HBase's root package.
 */
public enum ErrorKind {
  DO_NOT_RETRY(".DoNotRetryIOException", Retry.NO),
  IO_ERROR("java.io.IOException", Retry.YES),
  TABLE_NOT_FOUND(".TableNotFoundException", Retry.NO),
  TABLE_EXISTS(".TableExistsException", Retry.NO),
  TABLE_NOT_ENABLED(".TableNotEnabledException", Retry.NO),
  TABLE_NOT_DISABLED(".TableNotDisabledException", Retry.NO),
  INVALID_FAMILY_OPERATION(".InvalidFamilyOperationException", Retry.NO),
  NAMESPACE_NOT_FOUND(".NamespaceNotFoundException", Retry.NO),
  NAMESPACE_EXISTS(".NamespaceExistException", Retry.NO),
  CONSTRAINT(".constraint.ConstraintException", Retry.NO),
  UNKNOWN_REGION(".UnknownRegionException", Retry.NO),
  DO_NOT_RETRY_REGION(".client.DoNotRetryRegionException", Retry.NO),
  MERGE_REGION(".exceptions.MergeRegionException", Retry.NO),
  SNAPSHOT_CREATION(".snapshot.SnapshotCreationException", Retry.NO),
  SNAPSHOT_EXISTS(".snapshot.SnapshotExistsException", Retry.NO),
  SNAPSHOT_DOES_NOT_EXIST(".snapshot.SnapshotDoesNotExistException", Retry.NO),
  ACCESS_DENIED(".security.AccessDeniedException", Retry.NO),
  PLEASE_HOLD(".PleaseHoldException", Retry.YES),
  MASTER_NOT_RUNNING(".MasterNotRunningException", Retry.YES),
  SERVER_NOT_RUNNING_YET(".ipc.ServerNotRunningYetException", Retry.YES),
  REGION_SERVER_STOPPED(".regionserver.RegionServerStoppedException", Retry.YES),
  NOT_SERVING_REGION(".NotServingRegionException", Retry.YES),
  REGION_OPENING(".exceptions.RegionOpeningException", Retry.YES),
  REGION_MOVED(".exceptions.RegionMovedException", Retry.YES),
  WRONG_REGION(".regionserver.WrongRegionException", Retry.YES),
  REGION_TOO_BUSY(".RegionTooBusyException", Retry.YES),
  CALL_QUEUE_TOO_BIG(".CallQueueTooBigException", Retry.YES),
  CALL_DROPPED(".CallDroppedException", Retry.YES),
  TIMEOUT(".exceptions.TimeoutIOException", Retry.YES),
  MULTI_ACTION_RESULT_TOO_LARGE(".MultiActionResultTooLarge", Retry.YES),
  NO_SUCH_COLUMN_FAMILY(".regionserver.NoSuchColumnFamilyException", Retry.NO),
  FAILED_SANITY_CHECK(".exceptions.FailedSanityCheckException", Retry.NO),
  ROW_TOO_BIG(".client.RowTooBigException", Retry.NO),
  REQUEST_TOO_BIG(".exceptions.RequestTooBigException", Retry.NO),
  UNKNOWN_PROTOCOL(".exceptions.UnknownProtocolException", Retry.NO),
  UNKNOWN_SCANNER(".UnknownScannerException", Retry.NO),
  SCANNER_RESET(".exceptions.ScannerResetException", Retry.NO),
  OUT_OF_ORDER_SCANNER_NEXT(".exceptions.OutOfOrderScannerNextException", Retry.NO),
  LEASE(".regionserver.LeaseException", Retry.NO),
  FATAL_CONNECTION(".ipc.FatalConnectionException", Retry.NO),
  WRONG_VERSION(".ipc.WrongVersionException", Retry.NO),
  BAD_AUTH(".ipc.BadAuthException", Retry.NO),
  UNSUPPORTED_CELL_CODEC(".ipc.UnsupportedCellCodecException", Retry.NO),
  UNSUPPORTED_COMPRESSION_CODEC(".ipc.UnsupportedCompressionCodecException", Retry.NO),
  SECURITY_NOT_ENABLED(".ipc.SecurityNotEnabledException", Retry.NO);

  private enum Retry {
    YES,
    NO
  }

  private final String className;
  private final Retry retry;

  ErrorKind(String name, Retry retry) {
    this.className = name.startsWith(".") ? "org.apache.hadoop.hbase" + name : name;
    this.retry = retry;
  }

  public static Optional<ErrorKind> ofClassName(String className) {
    return Arrays.stream(values()).filter(kind -> kind.className.equals(className)).findFirst();
  }

  public String className() {
    return className;
  }

  /** Whether sending the same call again is pointless: the class is a DoNotRetryIOException. */
  public boolean doNotRetry() {
    return retry == Retry.NO;
  }
}
