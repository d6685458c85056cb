package io.basaltdb.regionserver.region;

import io.basaltdb.store.Edit;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A write's place in the region's order, from when it is stamped until it is answered. */
final class StagedWrite {
  /** Its log counter; for one that changes nothing, the counter of the write before it. */
  final long counter;

  /** Whether it has to wait for its own record to be on disk. */
  final boolean forced;

  /** Null if it changes nothing, and once it is applied. */
  volatile @Nullable Edit edit;

  /** The write before this one among those whose rows share a slot of {@link PendingRows}. */
  volatile @Nullable StagedWrite earlierInSlot;

  private @Nullable RowWrite write;
  private final WriteCall call;

  StagedWrite(long counter, boolean forced, @Nullable Edit edit, RowWrite write, WriteCall call) {
    this.counter = counter;
    this.forced = forced;
    this.edit = edit;
    this.write = write;
    this.call = call;
  }

  /** Answers the write, and lets go of it, since a slot may keep this object for long. */
  void finish(@Nullable IOException failure) {
    if (failure != null && write != null) {
      write.failure = failure;
    }
    edit = null;
    earlierInSlot = null;
    write = null;
    call.finishOne();
  }
}
