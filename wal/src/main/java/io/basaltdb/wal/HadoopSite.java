package io.basaltdb.wal;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The operator's Hadoop settings, in the directory that HADOOP_CONF_DIR names. */
public final class HadoopSite {
  private HadoopSite() {}

  public static void addTo(Configuration configuration) throws IOException {
    String directory = System.getenv("HADOOP_CONF_DIR");
    if (directory != null && !directory.isBlank()) {
      if (!new File(directory).isDirectory()) {
        throw new FileNotFoundException(
            "HADOOP_CONF_DIR names " + directory + ", which is not a directory");
      }
      for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
        File file = new File(directory, name);
        if (file.isFile()) {
          configuration.addResource(file.toURI().toURL());
        }
      }
    }
  }
}
