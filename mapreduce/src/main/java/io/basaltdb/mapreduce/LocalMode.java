package io.basaltdb.mapreduce;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.JobContext;

/** Hadoop's local mode, in which a job's tasks are threads of the process that submits it. */
public final class LocalMode {
  /**
   * Hadoop's own values suit a cluster. Here a short job would spend most of its time asleep, and
   * each task would clear a sort buffer of 100 MB in the heap that all share. The wider merge makes
   * up for the smaller buffer.
   */
  private static final Map<String, Integer> DEFAULTS =
      Map.of(
          "mapreduce.client.completion.pollinterval", 20,
          "mapreduce.client.progressmonitor.pollinterval", 20,
          "mapreduce.task.io.sort.mb", 32,
          "mapreduce.task.io.sort.factor", 64,
          "io.file.buffer.size", 128 << 10);

  private static final long SPLITS_PER_THREAD = 3;
  private static final long MIN_SPLIT_BYTES = 32 << 20;

  private LocalMode() {}

  /** Gives each thread a few splits, so that they end together; more would only cost starts. */
  public static long splitBytes(JobContext job, long totalBytes) {
    int threads = Math.max(1, LocalJobRunner.getLocalMaxRunningMaps(job));
    return Math.max(MIN_SPLIT_BYTES, totalBytes / (SPLITS_PER_THREAD * threads));
  }

  public static boolean isOn(Configuration conf) {
    return conf.get("mapreduce.framework.name", "local").equals("local");
  }

  /** In local mode, replaces those of Hadoop's defaults that only cost time. */
  public static void tune(Configuration conf) {
    DEFAULTS.forEach((key, value) -> setDefault(conf, key, value));
  }

  /** Gives a setting in local mode, unless the user or a site file has. */
  public static void setDefault(Configuration conf, String key, long value) {
    String[] sources = conf.getPropertySources(key);
    if (isOn(conf) && (sources == null || sources[0].endsWith("-default.xml"))) {
      conf.setLong(key, value);
    }
  }
}
