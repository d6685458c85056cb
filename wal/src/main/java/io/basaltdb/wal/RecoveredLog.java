package io.basaltdb.wal;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A dead writer's log: fenced, checked and indexed once, so that any number of its regions can
 * replay at the same time, each reading only its own records.
 */
public final class RecoveredLog implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(RecoveredLog.class);
  private static final long POLL_MILLIS = 25;

  /** Longer than a DataNode's heartbeat, as asking again restarts a recovery that is under way. */
  private static final Duration REVOKE_AGAIN = Duration.ofSeconds(8);

  private static final Duration REVOKE_LIMIT = Duration.ofMinutes(2);

  private final RootDirectory root;
  private final Path scratch;
  private final Deque<SegmentIndex> segments = new ArrayDeque<>();

  /** Takes one region's records in log order. */
  public interface Sink {
    void accept(long counter, byte[] record) throws IOException;
  }

  private RecoveredLog(RootDirectory root, Path scratch) {
    this.root = root;
    this.scratch = scratch;
  }

  /**
   * Fences a log and reads it.
   *
   * @param scratch a local directory for copies of remote segments, deleted on close
   * @throws DamagedDataException if a record that was acknowledged may be missing
   */
  public static RecoveredLog open(RootDirectory root, String name, Path scratch)
      throws IOException {
    Logs.fence(root, name);
    RecoveredLog log = read(root, name, true, scratch);
    log.tornTail().ifPresent(LOG::warn);
    return log;
  }

  /**
   * Reads a log and changes nothing. While its writer lives the last records may be missed, and a
   * segment that is removed meanwhile may look like damage.
   */
  public static RecoveredLog inspect(RootDirectory root, String name, Path scratch)
      throws IOException {
    return read(root, name, false, scratch);
  }

  private static RecoveredLog read(RootDirectory root, String name, boolean revoking, Path scratch)
      throws IOException {
    NavigableMap<Long, String> paths;
    try {
      boolean fenced = revoking || !root.exists(Logs.directory(name));
      paths = Logs.segments(root, fenced ? Logs.fencedDirectory(name) : Logs.directory(name));
    } catch (NoSuchFileException e) {
      throw new DamagedDataException(
          "The log %s is missing from %s, though a checkpoint needs it.".formatted(name, root));
    }
    RecoveredLog log = new RecoveredLog(root, scratch);
    try {
      log.index(paths, revoking);
      return log;
    } catch (IOException | RuntimeException e) {
      log.close();
      throw e;
    }
  }

  /** Says where the log ends in a write that is not whole, if it does. */
  public Optional<String> tornTail() {
    return Optional.ofNullable(segments.peekLast()).flatMap(SegmentIndex::tornTail);
  }

  /** Hands over the records of one epoch that follow {@code afterCounter}. */
  public void replay(long epoch, long afterCounter, Sink sink) throws IOException {
    for (SegmentIndex segment : segments) {
      segment.replay(epoch, afterCounter, sink);
    }
  }

  @Override
  public void close() throws IOException {
    LocalFiles.deleteTree(scratch);
  }

  /** Follows the chain of headers back from the newest. Files off the chain are failed rolls. */
  private void index(NavigableMap<Long, String> paths, boolean revoking) throws IOException {
    // Oldest first, so that the finished segments are copied while the last one is being recovered.
    Map<Long, Path> files = new HashMap<>();
    for (Map.Entry<Long, String> entry : paths.entrySet()) {
      if (revoking) {
        awaitRevoked(entry.getValue());
      }
      files.put(entry.getKey(), localCopy(entry.getValue(), entry.getKey()));
    }
    LogFormat.Header later = null;
    for (Map.Entry<Long, String> entry : paths.descendingMap().entrySet()) {
      long number = entry.getKey();
      String path = entry.getValue();
      if (later != null && number > later.previous()) {
        continue;
      }
      if (later != null && number < later.previous()) {
        throw new DamagedDataException(
            "Log segment %d is missing after %s.".formatted(later.previous(), path));
      }
      Path file = requireNonNull(files.get(number));
      Optional<LogFormat.Header> header = readHeader(file, path);
      if (header.isPresent() && header.get().number() == number) {
        OptionalLong length =
            later == null ? OptionalLong.empty() : OptionalLong.of(later.previousLength());
        later = header.get();
        segments.addFirst(SegmentIndex.scan(file, path, later, length));
      } else if (later != null || (header.isEmpty() && hasBody(file))) {
        throw new DamagedDataException("Log segment %s has a damaged header.".formatted(path));
      }
    }
  }

  private static Optional<LogFormat.Header> readHeader(Path file, String path) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return LogFormat.Header.parse(in.readNBytes(LogFormat.HEADER_BYTES), path);
    }
  }

  private static boolean hasBody(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] start = in.readNBytes(LogFormat.HEADER_BYTES + LogFormat.GROUP_HEADER_BYTES);
      return IntStream.range(LogFormat.HEADER_BYTES, start.length).anyMatch(i -> start[i] != 0);
    }
  }

  private Path localCopy(String path, long number) throws IOException {
    Optional<Path> local = root.localPath(path);
    if (local.isPresent()) {
      return local.get();
    }
    Path copy = Files.createDirectories(scratch).resolve(LogFormat.segmentName(number));
    try (InputStream in = root.openStream(path)) {
      Files.copy(in, copy, StandardCopyOption.REPLACE_EXISTING);
    }
    return copy;
  }

  private void awaitRevoked(String path) throws IOException {
    long start = System.nanoTime();
    long asked = start;
    while (!root.writerRevoked(path)) {
      long now = System.nanoTime();
      if (now - start > REVOKE_LIMIT.toNanos()) {
        throw new IOException("HDFS has not closed " + path + " yet. Are its DataNodes up?");
      }
      if (now - asked > REVOKE_AGAIN.toNanos()) {
        asked = now;
        root.revokeWriter(path);
      }
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting for " + path);
      }
    }
  }
}
