package io.basaltdb.store.query;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.CellView;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.wire.ClientWire.Get;
import io.basaltdb.store.ReadMode;
import io.basaltdb.store.RowSource;
import io.basaltdb.store.WouldBlockException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one row. In {@link ReadMode#CACHED} a read may end in {@link WouldBlockException}, perhaps
 * with some cells given to the sink already. Deadlines are {@link System#nanoTime} values.
 */
public final class Gets {
  private Gets() {}

  /** Gives the Get's cells to the sink, in order. */
  public static void read(
      RowSource source, Get get, ReadMode mode, long deadlineNanos, ResultSink sink)
      throws IOException {
    run(source, get, mode, deadlineNanos, sink);
  }

  /** Whether the Get would return any cell. */
  public static boolean exists(RowSource source, Get get, ReadMode mode, long deadlineNanos)
      throws IOException {
    return run(source, get, mode, deadlineNanos, null);
  }

  private static boolean run(
      RowSource source, Get get, ReadMode mode, long deadlineNanos, @Nullable ResultSink sink)
      throws IOException {
    byte[] row = checkedRow(get);
    Query query = Query.of(get, source.schema());
    Pace pace = new Pace(deadlineNanos);
    try (RowSelector selector =
        new RowSelector(
            query, false, sink != null, mode, pace, () -> source.row(row, query.scope(), mode))) {
      if (!selector.nextRow()) {
        return false;
      }
      long startBytes = sink == null ? 0 : sink.sizeBytes();
      boolean found = false;
      for (CellView cell; (cell = selector.next()) != null; ) {
        if (cell == Pace.TICK) {
          if (mode == ReadMode.CACHED && pace.tooLongForEventLoop()) {
            throw new WouldBlockException();
          }
          pace.checkDeadline();
        } else if (sink == null) {
          return true;
        } else {
          found = true;
          sink.add(cell);
          RowSelector.checkRowSize(row, sink.sizeBytes() - startBytes);
        }
      }
      return found;
    }
  }

  private static byte[] checkedRow(Get get) throws CallException {
    if (get.getClosestRowBefore()) {
      throw new CallException(
          ErrorKind.UNKNOWN_PROTOCOL,
          "getRowOrBefore is not supported. Use a reversed scan with a limit of one row.");
    }
    int length = get.getRow().size();
    if (length == 0 || length > Short.MAX_VALUE) {
      throw new CallException(
          ErrorKind.DO_NOT_RETRY,
          "A row key has 1 to %d bytes, not %d".formatted(Short.MAX_VALUE, length));
    }
    return get.getRow().toByteArray();
  }
}
