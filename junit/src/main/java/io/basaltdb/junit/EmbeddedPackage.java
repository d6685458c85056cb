package io.basaltdb.junit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The launcher and the server's jars that this jar carries, unpacked once for the JVM's life. */
final class EmbeddedPackage {
  private static @Nullable Path launcher;

  private EmbeddedPackage() {}

  static synchronized Path launcher() throws IOException {
    if (launcher == null) {
      Path home = temporary(Files.createTempDirectory("basalt-package"));
      for (String directory : List.of("bin", "conf", "lib")) {
        temporary(Files.createDirectory(home.resolve(directory)));
      }
      unpack(home, "conf/hbase-site.xml");
      String classPath = Files.readString(unpack(home, "lib/cli.classpath")).strip();
      for (String jar : List.of(classPath.split(":"))) {
        unpack(home, jar);
      }
      launcher = unpack(home, "bin/basalt");
    }
    return launcher;
  }

  private static Path unpack(Path home, String name) throws IOException {
    try (InputStream content = EmbeddedPackage.class.getResourceAsStream("server/" + name)) {
      if (content == null) {
        throw new IOException("basalt-junit lacks its " + name + ". Build it with mvn package.");
      }
      Path file = temporary(home.resolve(name));
      Files.copy(content, file);
      return file;
    }
  }

  /** The JVM deletes in reverse order, so a directory goes after its files. */
  private static Path temporary(Path path) {
    path.toFile().deleteOnExit();
    return path;
  }
}
