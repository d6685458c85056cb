package io.basaltdb.mapreduce;

import io.basaltdb.client.Connection;
import io.basaltdb.client.TableName;
import io.basaltdb.client.TableNotEnabledException;
import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;

/** Writes mutations to the table in {@link #OUTPUT_TABLE}, and ignores their keys. */
public class TableOutputFormat<KEY> extends TableOutputFormatBase<KEY> {
  public static final String OUTPUT_TABLE = "hbase.mapred.outputtable";

  static TableName table(Configuration conf) throws IOException {
    String name = conf.get(OUTPUT_TABLE);
    if (name == null) {
      throw new IOException(
          "The job has no output table. Call initTableReducerJob, or set " + OUTPUT_TABLE);
    }
    return TableName.valueOf(name);
  }

  @Override
  final Function<KEY, TableName> tables(Configuration conf) throws IOException {
    TableName table = table(conf);
    return key -> table;
  }

  @Override
  public void checkOutputSpecs(JobContext job) throws IOException {
    super.checkOutputSpecs(job);
    TableName table = table(job.getConfiguration());
    try (Connection connection = connect(job.getConfiguration())) {
      if (!connection.getAdmin().isTableEnabled(table)) {
        throw new TableNotEnabledException("Table " + table + " is disabled");
      }
    }
  }
}
