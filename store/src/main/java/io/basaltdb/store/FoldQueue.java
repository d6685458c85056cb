package io.basaltdb.store;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when single rows are folded. Folding is only ever an economy, so a request may be lost.
 */
final class FoldQueue {
  private static final Logger LOG = LoggerFactory.getLogger(FoldQueue.class);

  /** A reader that meets this many runs has the head folded. */
  private static final int MANY_RUNS = 8;

  private static final int MAX_WAITING = 1024;
  private static final int SIGNS_OF_DEATH =
      RowFormat.FAMILY_MARKERS | RowFormat.COLUMN_MARKERS | RowFormat.SPILLED | RowFormat.CELL_TTLS;

  private record Request(Family family, ByteString row) {}

  private final Database database;
  private final StoreWriter writer;
  private final Folder folder;
  private final Set<Request> waiting = ConcurrentHashMap.newKeySet();
  private final AtomicLong newRowBytes = new AtomicLong();
  private volatile @Nullable Executor executor;

  FoldQueue(Database database, StoreWriter writer, Folder folder) {
    this.database = database;
    this.writer = writer;
    this.folder = folder;
  }

  void start(Executor background) {
    executor = background;
  }

  /**
   * About how many bytes have gone to new rows that never expire, and so give a sweep nothing to
   * do. Writes are sampled by size for folding; a sample that is lost only makes this an
   * understatement.
   */
  long newRowBytes() {
    return newRowBytes.get();
  }

  static boolean wantsFold(Head head) {
    return head.runCount >= MANY_RUNS || head.awaitsPurge();
  }

  /**
   * Folds on the reader's own thread if that is quick: it has the bytes, and a hot row can't wait.
   */
  void foldSoon(ReadView view, Family family, byte[] row, Head head) throws IOException {
    if (executor != null
        && !(folder.isQuick(head) && folder.fold(view, family, row, head, null, false))) {
      add(family, row);
    }
  }

  void add(Family family, byte[] row) {
    Executor background = executor;
    if (background == null || waiting.size() >= MAX_WAITING) {
      return;
    }
    Request request = new Request(family, ByteString.copyFrom(row));
    if (waiting.add(request)) {
      try {
        background.execute(() -> serve(request));
      } catch (RejectedExecutionException stoppingOrFull) {
        waiting.remove(request);
      }
    }
  }

  /** Folds a row as it is now. Returns false if another fold came first. */
  boolean fold(Family family, byte[] row, @Nullable Census census) throws IOException {
    try (ReadView view = new ReadView(database, writer, ReadMode.BLOCKING, false).pin()) {
      byte[] bytes = view.get(family.handle(), KeySpace.HEADS.start(row));
      if (bytes == null) {
        return true;
      }
      Head head = new Head(bytes);
      if (census == null
          && head.runCount == 1
          && !head.has(SIGNS_OF_DEATH)
          && !family.rules().hasTtl()) {
        newRowBytes.addAndGet(database.resources().limits().spillBytes());
      }
      return fold(view, family, row, head, census);
    }
  }

  /** Folds a head unless it is plainly in order. Returns false if another fold came first. */
  boolean fold(ReadView view, Family family, byte[] row, Head head, @Nullable Census census)
      throws IOException {
    if (head.length > database.resources().limits().spillBytes()
        || !Survivors.areAll(head, view.eras(family))) {
      return folder.fold(view, family, row, head, census, true);
    }
    if (census != null) {
      Folder.count(head, row, family, census);
    }
    return true;
  }

  private void serve(Request request) {
    waiting.remove(request);
    try {
      fold(request.family(), request.row().toByteArray(), null);
    } catch (IOException | RuntimeException e) {
      if (!CallException.is(e, ErrorKind.NOT_SERVING_REGION)) {
        LOG.warn("Could not fold a row of region {}", database.info(), e);
      }
    }
  }
}
