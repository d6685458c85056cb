package io.basaltdb.mapreduce;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Finds the jars that hold classes, and lists them for Hadoop to ship. */
final class DependencyJars {
  private static final String SHIPPED = "tmpjars";

  /** The jar made of each directory of classes. */
  private static final Map<Path, Path> PACKED = new HashMap<>();

  private DependencyJars() {}

  static synchronized void add(Configuration conf, @Nullable Class<?>... classes)
      throws IOException {
    if (LocalMode.isOn(conf)) {
      return;
    }
    Set<String> jars = new LinkedHashSet<>(conf.getStringCollection(SHIPPED));
    for (Class<?> type : classes) {
      if (type != null
          && type.getProtectionDomain().getCodeSource() != null
          && !type.getName().startsWith("org.apache.hadoop.")) {
        Path source =
            Path.of(
                URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
        jars.add((Files.isDirectory(source) ? pack(source) : source).toUri().toString());
      }
    }
    conf.set(SHIPPED, String.join(",", jars));
    // Hadoop installations carry an older protobuf.
    conf.setIfUnset(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, "true");
  }

  private static Path pack(Path directory) throws IOException {
    Path jar = PACKED.get(directory);
    if (jar == null) {
      jar = Files.createTempFile("basalt-classes", ".jar");
      jar.toFile().deleteOnExit();
      try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
          Stream<Path> files = Files.walk(directory)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          out.putNextEntry(
              new JarEntry(directory.relativize(file).toString().replace(File.separatorChar, '/')));
          Files.copy(file, out);
        }
      }
      PACKED.put(directory, jar);
    }
    return jar;
  }
}
