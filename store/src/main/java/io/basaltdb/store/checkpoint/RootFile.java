package io.basaltdb.store.checkpoint;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * An immutable table file in the root directory, named after the checkpoint that first stored it.
 *
 * @param localName what RocksDB calls it
 * @param crc CRC32C of the whole file
 */
public record RootFile(
    long regionId, long epoch, long sequence, String localName, long length, int crc) {
  static final String DATA = "data";

  private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\d{1,18})-.+");

  /** Where it is, relative to the root. */
  public String path() {
    return directory(regionId) + "/" + epoch + "-" + sequence + "-" + localName;
  }

  static String directory(long regionId) {
    return DATA + "/" + regionId;
  }

  /** Whether a file of this name was stored for the given checkpoint or an earlier one. */
  static boolean storedBy(String name, long epoch, long sequence) {
    Matcher matcher = NAME.matcher(name);
    if (!matcher.matches()) {
      return false;
    }
    long ownEpoch = Long.parseLong(matcher.group(1));
    return ownEpoch < epoch || (ownEpoch == epoch && Long.parseLong(matcher.group(2)) <= sequence);
  }

  static int checksum(Path file) throws IOException {
    CRC32C crc = new CRC32C();
    try (InputStream in = Files.newInputStream(file)) {
      byte[] chunk = new byte[128 << 10];
      for (int read; (read = in.read(chunk)) >= 0; ) {
        crc.update(chunk, 0, read);
      }
    }
    return (int) crc.getValue();
  }
}
