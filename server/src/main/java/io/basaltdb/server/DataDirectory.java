package io.basaltdb.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A process's local directory, held against other processes by a lock that the operating system
 * releases when the holder dies, however it dies. Keep a reference until {@link #close}.
 */
public final class DataDirectory implements AutoCloseable {
  private static final String LOCK_FILE = "basalt.lock";

  /** Closing any channel to a file drops this process's lock on it, so never open a second. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private DataDirectory(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Creates the directory if needed and takes it, or throws {@link StartException}. */
  public static DataDirectory lock(Path directory) {
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
      Path path = directory.toRealPath();
      if (!HELD.add(path)) {
        throw held(path, String.valueOf(ProcessHandle.current().pid()));
      }
      try {
        return new DataDirectory(path, acquire(path));
      } catch (IOException | StartException e) {
        HELD.remove(path);
        throw e;
      }
    } catch (IOException e) {
      throw new StartException(
          "Cannot use %s as the data directory (%s). Name a writable directory with --data."
              .formatted(directory.toAbsolutePath(), e),
          e);
    }
  }

  private static FileChannel acquire(Path directory) throws IOException {
    Path file = directory.resolve(LOCK_FILE);
    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
    try {
      if (channel.tryLock() == null) {
        throw held(directory, Files.readString(file, US_ASCII).strip());
      }
      byte[] pid = (ProcessHandle.current().pid() + "\n").getBytes(US_ASCII);
      channel.truncate(0).write(ByteBuffer.wrap(pid));
      return channel;
    } catch (IOException | StartException e) {
      channel.close();
      throw e;
    }
  }

  private static StartException held(Path directory, String pid) {
    return new StartException(
        "Data directory %s is in use by process %s. Stop it, or name another with --data."
            .formatted(directory, pid));
  }

  /** Absolute, with links resolved. */
  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    if (lock.isOpen()) {
      lock.close();
      HELD.remove(path);
    }
  }
}
