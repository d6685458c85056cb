package io.basaltdb.wal;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.security.SecureRandom;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files of a log that is being written: appends groups, rolls, and removes old segments.
 *
 * <p>Invariant: each segment's header names its predecessor and where that one's last successful
 * write ended. A failed write can therefore be repeated in a new segment.
 *
 * <p>Threads: the commit thread writes and rolls; any thread may call {@link #remove}.
 */
final class SegmentChain implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentChain.class);
  private static final int MAX_SPARES = 4;

  private final RootDirectory root;
  private final String directory;
  private final LogOptions options;
  private final SecureRandom salts = new SecureRandom();

  /** Local files that nothing needs any more. Overwriting one is cheaper than growing a new one. */
  private final Queue<Long> spares = new ConcurrentLinkedQueue<>();

  private RootDirectory.@Nullable SegmentWriter writer;
  private volatile boolean rollWanted;
  private long lastAttempted;
  private long number;
  private long salt;
  private long length;

  SegmentChain(RootDirectory root, String directory, LogOptions options) {
    this.root = root;
    this.directory = directory;
    this.options = options;
  }

  /** The segment that took the last write. */
  long number() {
    return number;
  }

  /** Appends a group. After a failure it may be called again, with the same group. */
  void write(Group group) throws IOException {
    if (writer == null || rollWanted || length >= options.segmentBytes()) {
      roll();
    }
    int bytes = group.seal(salt + length);
    try {
      requireNonNull(writer).write(group.bytes(), bytes, options.force() || group.forceRequired());
    } catch (IOException e) {
      close();
      throw e;
    }
    length += bytes;
  }

  /** Starts the first segment ahead of the first write. */
  void prepare() throws IOException {
    if (lastAttempted == 0) {
      roll();
    }
  }

  /** Has the next write start a new segment. Any thread. */
  void requestRoll() {
    rollWanted = true;
  }

  private void roll() throws IOException {
    rollWanted = false;
    close();
    if (number > 0 && !options.force()) {
      // The next header vouches for this segment's length.
      root.force(path(number));
    }
    long next = ++lastAttempted;
    Long spare = spares.poll();
    if (spare != null) {
      root.rename(sparePath(spare), path(next));
    }
    var header = new LogFormat.Header(next, salts.nextLong(), number, length, options.force());
    writer = root.openSegment(path(next), options.force());
    try {
      // Forced alone, so that a bad header in front of groups is damage and never a torn write.
      writer.write(header.toBytes(), LogFormat.HEADER_BYTES, true);
    } catch (IOException e) {
      close();
      // Or a long outage would leave thousands of these.
      root.delete(path(next));
      throw e;
    }
    number = next;
    salt = header.salt();
    length = LogFormat.HEADER_BYTES;
  }

  /** Removes the oldest segment, which must not be the current one. */
  void remove(long oldest) throws IOException {
    try {
      // A rename is forced and a delete is not: a power cut must leave no gap in the chain.
      root.rename(path(oldest), sparePath(oldest));
    } catch (NoSuchFileException e) {
      return;
    }
    if (!root.remote() && spares.size() < MAX_SPARES) {
      spares.add(oldest);
    } else {
      root.delete(sparePath(oldest));
    }
  }

  /** Lets go of the current file. Its successful writes are safe whether or not that works. */
  @Override
  public void close() {
    RootDirectory.SegmentWriter closing = writer;
    writer = null;
    try {
      if (closing != null) {
        closing.close();
      }
    } catch (IOException e) {
      LOG.debug("Could not close a segment of {}", directory, e);
    }
  }

  private String path(long segment) {
    return directory + "/" + LogFormat.segmentName(segment);
  }

  private String sparePath(long segment) {
    return directory + "/" + segment + ".spare";
  }
}
