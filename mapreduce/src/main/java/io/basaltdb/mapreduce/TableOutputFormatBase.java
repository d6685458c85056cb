package io.basaltdb.mapreduce;

import io.basaltdb.client.BufferedMutator;
import io.basaltdb.client.Connection;
import io.basaltdb.client.ConnectionFactory;
import io.basaltdb.client.Mutation;
import io.basaltdb.client.TableName;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Writes a task's mutations as they come. The task ends only once all of them are acknowledged. */
public abstract class TableOutputFormatBase<KEY> extends OutputFormat<KEY, Mutation> {
  /** A setting with this before its name holds only for the cluster that is written. */
  public static final String OUTPUT_CONF_PREFIX = "hbase.mapred.output.";

  /** The cluster to write, as {@code hosts:port:/znode}, if it is not the configured one. */
  public static final String QUORUM_ADDRESS = OUTPUT_CONF_PREFIX + "quorum";

  TableOutputFormatBase() {}

  /** Tells each key's table. */
  abstract Function<KEY, TableName> tables(Configuration conf) throws IOException;

  static Connection connect(Configuration conf) throws IOException {
    return ConnectionFactory.createConnection(
        HBaseConfiguration.createClusterConf(conf, conf.get(QUORUM_ADDRESS), OUTPUT_CONF_PREFIX));
  }

  /** Hadoop calls this before it stores the job's settings, so no job can forget them. */
  @Override
  public void checkOutputSpecs(JobContext job) throws IOException {
    // A second attempt beside the first would write everything twice. Mappers that feed reducers
    // write nothing.
    job.getConfiguration().setBoolean(MRJobConfig.REDUCE_SPECULATIVE, false);
    if (job.getNumReduceTasks() == 0) {
      job.getConfiguration().setBoolean(MRJobConfig.MAP_SPECULATIVE, false);
    }
    TableSerialization.register(job.getConfiguration());
  }

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext task) {
    return new NullOutputFormat<>().getOutputCommitter(task);
  }

  @Override
  public RecordWriter<KEY, Mutation> getRecordWriter(TaskAttemptContext task) throws IOException {
    Function<KEY, TableName> tables = tables(task.getConfiguration());
    Connection connection = connect(task.getConfiguration());
    Map<TableName, BufferedMutator> writers = new ConcurrentHashMap<>();
    return new RecordWriter<>() {
      @Override
      public void write(KEY key, Mutation mutation) throws IOException {
        try {
          // Tasks may go on changing what they have written.
          writers
              .computeIfAbsent(tables.apply(key), connection::getBufferedMutator)
              .mutate(mutation.copy());
        } catch (IOException e) {
          throw LocalFailures.note(task, e);
        } catch (IllegalArgumentException e) {
          throw LocalFailures.note(task, e);
        }
      }

      @Override
      public void close(TaskAttemptContext sameTask) throws IOException {
        try {
          connection.close();
        } catch (IOException e) {
          throw LocalFailures.note(task, e);
        }
      }
    };
  }
}
