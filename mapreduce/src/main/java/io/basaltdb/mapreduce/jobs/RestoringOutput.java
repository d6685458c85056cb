package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.AccessDeniedException;
import io.basaltdb.client.BufferedMutator;
import io.basaltdb.client.Bytes;
import io.basaltdb.client.Connection;
import io.basaltdb.client.ConnectionFactory;
import io.basaltdb.client.Get;
import io.basaltdb.client.KeyValue;
import io.basaltdb.client.Mutation;
import io.basaltdb.client.Put;
import io.basaltdb.client.Result;
import io.basaltdb.client.Table;
import io.basaltdb.client.TableName;
import io.basaltdb.mapreduce.HBaseConfiguration;
import io.basaltdb.mapreduce.LocalFailures;
import io.basaltdb.mapreduce.TableMapReduceUtil;
import io.basaltdb.mapreduce.TableOutputFormat;
import io.basaltdb.proto.Restores;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Writes cells that nothing deleted before the job can hide. The job's beginning is a moment of
 * each region's own, so no two clocks are compared, and it holds wherever those rows go later.
 */
final class RestoringOutput<KEY> extends TableOutputFormat<KEY> {
  /** A list of {@code row:moment}, with the row in hex. It is empty if the target is HBase. */
  private static final String MOMENTS = "basalt.mapreduce.output.moments";

  private static final byte[] FIRST_ROW = {0};

  static void use(Job job, String table) throws IOException {
    TableMapReduceUtil.initTableReducerJob(table, null, job);
    job.setOutputFormatClass(RestoringOutput.class);
  }

  @Override
  public void checkOutputSpecs(JobContext job) throws IOException {
    super.checkOutputSpecs(job);
    Configuration conf = job.getConfiguration();
    try (Connection connection = open(conf)) {
      conf.set(MOMENTS, String.join(",", askMoments(connection.getTable(name(conf)))));
    }
  }

  @Override
  public RecordWriter<KEY, Mutation> getRecordWriter(TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    NavigableMap<byte[], byte[]> moments = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (String entry : conf.getTrimmedStringCollection(MOMENTS)) {
      String[] parts = entry.split(":", 2);
      moments.put(HexFormat.of().parseHex(parts[0]), Bytes.toBytes(Long.parseLong(parts[1])));
    }
    Connection connection = open(conf);
    BufferedMutator writer = connection.getBufferedMutator(name(conf));
    ReadBack check;
    try {
      check = new ReadBack(connection.getTable(name(conf)), writer, !moments.isEmpty(), task);
    } catch (IOException e) {
      connection.close();
      throw LocalFailures.note(task, e);
    }
    return new RecordWriter<>() {
      @Override
      public void write(KEY key, Mutation mutation) throws IOException {
        Map.Entry<byte[], byte[]> since = moments.floorEntry(mutation.getRow());
        if (since != null && mutation instanceof Put) {
          mutation.setAttribute(Restores.SINCE, since.getValue());
        }
        try {
          writer.mutate(mutation);
          check.add(mutation);
        } catch (IOException e) {
          throw LocalFailures.note(task, e);
        } catch (IllegalArgumentException e) {
          throw LocalFailures.note(task, e);
        }
      }

      @Override
      public void close(TaskAttemptContext sameTask) throws IOException {
        try (connection) {
          check.run();
        } catch (IOException e) {
          throw LocalFailures.note(task, e);
        }
      }
    };
  }

  /** Each answer tells where the next region begins, so a split meanwhile leaves no rows out. */
  private static List<String> askMoments(Table table) throws IOException {
    List<String> moments = new ArrayList<>();
    for (byte[] row = FIRST_ROW; row.length > 0; ) {
      Result answer;
      try {
        answer =
            table.get(
                new Get(row)
                    .setTimeRange(0, 0)
                    .setAttribute(Restores.ASKS_MOMENT, Bytes.toBytes(true)));
      } catch (AccessDeniedException takenForARead) {
        return List.of();
      }
      if (answer.isEmpty()) {
        return List.of();
      }
      KeyValue cell = answer.raw()[0];
      moments.add(HexFormat.of().formatHex(row) + ":" + cell.getTimestamp());
      row = cell.getQualifier();
    }
    return moments;
  }

  private static TableName name(Configuration conf) {
    return TableName.valueOf(conf.get(OUTPUT_TABLE));
  }

  private static Connection open(Configuration conf) throws IOException {
    return ConnectionFactory.createConnection(
        HBaseConfiguration.createClusterConf(conf, conf.get(QUORUM_ADDRESS), OUTPUT_CONF_PREFIX));
  }
}
