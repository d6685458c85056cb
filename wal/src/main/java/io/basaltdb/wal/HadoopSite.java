package io.basaltdb.wal;

import io.basaltdb.proto.SiteFile;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** The operator's Hadoop settings, in the directory that HADOOP_CONF_DIR names. */
public final class HadoopSite {
  private HadoopSite() {}

  public static void addTo(Configuration configuration) throws IOException {
    SiteFile.ofHadoop("core-site.xml", "hdfs-site.xml").forEach(configuration::addResource);
  }
}
