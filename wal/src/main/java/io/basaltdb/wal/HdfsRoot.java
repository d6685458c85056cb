package io.basaltdb.wal;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.io.IOUtils;

/** A root directory on HDFS. */
final class HdfsRoot implements RootDirectory {
  private static final int BUFFER_BYTES = 64 << 10;

  /** An upload is forced in parts: forcing a whole block holds up the logs on the same disks. */
  private static final long FORCE_BYTES = 4 << 20;

  private final DistributedFileSystem hdfs;
  private final Path base;

  private interface Call<T> {
    T run() throws IOException;
  }

  private HdfsRoot(DistributedFileSystem hdfs, Path base) {
    this.hdfs = hdfs;
    this.base = hdfs.makeQualified(base);
  }

  static RootDirectory connect(String location, Map<String, String> overrides) throws IOException {
    Configuration configuration = new HdfsConfiguration();
    configuration.addResource(tunedDefaults());
    HadoopSite.addTo(configuration);
    overrides.forEach(configuration::set);
    Path base = new Path(location);
    URI uri = base.toUri();
    if (uri.getAuthority() == null) {
      uri = org.apache.hadoop.fs.FileSystem.getDefaultUri(configuration);
      if (!"hdfs".equals(uri.getScheme())) {
        throw new IllegalArgumentException(
            "The root directory %s names no NameNode. ".formatted(location)
                + "Write hdfs://host:port/path, or set fs.defaultFS under HADOOP_CONF_DIR.");
      }
    }
    // Not through FileSystem.get, whose shutdown hook would close it under a graceful stop.
    DistributedFileSystem hdfs = new DistributedFileSystem();
    hdfs.initialize(uri, configuration);
    return new HdfsRoot(hdfs, base);
  }

  private static Configuration tunedDefaults() {
    Configuration defaults = new Configuration(false);
    // Closing a file polls the NameNode, at first after 400 ms: too slow for a region's move.
    defaults.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 5);
    defaults.setInt("dfs.client.block.write.locateFollowingBlock.retries", 12);
    // A silent DataNode would otherwise hold up every write of this server for over a minute.
    defaults.setInt("dfs.client.socket-timeout", 10_000);
    return defaults;
  }

  @Override
  public boolean remote() {
    return true;
  }

  @Override
  public boolean lacksRoomFor(long bytes) {
    return false;
  }

  @Override
  public List<Entry> list(String directory) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (FileStatus status : call(directory, () -> hdfs.listStatus(resolve(directory)))) {
      entries.add(new Entry(status.getPath().getName(), status.isDirectory(), status.getLen()));
    }
    return entries;
  }

  @Override
  public boolean exists(String path) throws IOException {
    return hdfs.exists(resolve(path));
  }

  @Override
  public void createDirectories(String path) throws IOException {
    if (!hdfs.mkdirs(resolve(path))) {
      throw new IOException("Cannot create " + resolve(path));
    }
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    Path target = resolve(path);
    Path draft = new Path(target.getParent(), "." + UUID.randomUUID() + ".tmp");
    return call(
        path,
        () -> {
          try (FSDataOutputStream out = create(draft)) {
            out.write(content);
          }
          try {
            hdfs.rename(draft, target, Options.Rename.NONE);
            return true;
          } catch (org.apache.hadoop.fs.FileAlreadyExistsException e) {
            hdfs.delete(draft, false);
            return false;
          }
        });
  }

  @Override
  public InputStream openStream(String path) throws IOException {
    return call(path, () -> hdfs.open(resolve(path), BUFFER_BYTES));
  }

  @Override
  public void upload(java.nio.file.Path source, String path) throws IOException {
    try (InputStream in = Files.newInputStream(source);
        FSDataOutputStream out = call(path, () -> create(resolve(path)))) {
      for (long left = Files.size(source); left > 0; left -= FORCE_BYTES) {
        IOUtils.copyBytes(in, out, Math.min(left, FORCE_BYTES), false);
        if (left > FORCE_BYTES) {
          out.hsync();
        }
      }
    }
  }

  @Override
  public Optional<java.nio.file.Path> localPath(String path) {
    return Optional.empty();
  }

  @Override
  public void rename(String from, String to) throws IOException {
    call(
        from,
        () -> {
          hdfs.rename(resolve(from), resolve(to), Options.Rename.NONE);
          return true;
        });
  }

  @Override
  public void delete(String path) throws IOException {
    hdfs.delete(resolve(path), true);
  }

  @Override
  public void deleteIfEmpty(String directory) throws IOException {
    try {
      hdfs.delete(resolve(directory), false);
    } catch (PathIsNotEmptyDirectoryException e) {
      // Still in use, which is the caller's other expected outcome.
    }
  }

  @Override
  public SegmentWriter openSegment(String path, boolean mostlyForced) throws IOException {
    FSDataOutputStream out = call(path, () -> create(resolve(path)));
    return new SegmentWriter() {
      @Override
      public void write(byte[] bytes, int length, boolean force) throws IOException {
        out.write(bytes, 0, length);
        if (force) {
          out.hsync();
        } else {
          out.hflush();
        }
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  @Override
  public void force(String path) {
    // Closing it did, by SYNC_BLOCK.
  }

  @Override
  public void revokeWriter(String path) throws IOException {
    call(path, () -> hdfs.recoverLease(resolve(path)));
  }

  @Override
  public boolean writerRevoked(String path) throws IOException {
    return call(path, () -> hdfs.isFileClosed(resolve(path)));
  }

  @Override
  public void close() throws IOException {
    hdfs.close();
  }

  @Override
  public String toString() {
    return base.toString();
  }

  /** SYNC_BLOCK has the DataNodes force each block as it is finished, the last one included. */
  private FSDataOutputStream create(Path path) throws IOException {
    return hdfs.createNonRecursive(
        path,
        FsPermission.getFileDefault(),
        EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK),
        BUFFER_BYTES,
        hdfs.getDefaultReplication(path),
        hdfs.getDefaultBlockSize(path),
        null);
  }

  private Path resolve(String path) {
    return path.isEmpty() ? base : new Path(base, path);
  }

  private <T> T call(String path, Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (FileNotFoundException e) {
      NoSuchFileException missing = new NoSuchFileException(resolve(path).toString());
      missing.initCause(e);
      throw missing;
    }
  }
}
