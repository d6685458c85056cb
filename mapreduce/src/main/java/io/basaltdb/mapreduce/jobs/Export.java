package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.Result;
import io.basaltdb.client.Scan;
import io.basaltdb.client.filter.CompareOperator;
import io.basaltdb.client.filter.PrefixFilter;
import io.basaltdb.client.filter.RegexStringComparator;
import io.basaltdb.client.filter.RowFilter;
import io.basaltdb.mapreduce.IdentityTableMapper;
import io.basaltdb.mapreduce.ImmutableBytesWritable;
import io.basaltdb.mapreduce.TableInputFormat;
import io.basaltdb.mapreduce.TableMapReduceUtil;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The export command. */
@Command(
    description =
        "Writes a table to sequence files, which import reads, and so does HBase's Import.",
    footer = {
      "",
      "Settings (-D):",
      "  hbase.mapreduce.scan.column.family=A,B      only these families",
      "  hbase.mapreduce.scan.row.start, .row.stop   only these rows",
      "  hbase.mapreduce.include.deleted.rows=true   delete markers too",
      "  mapreduce.output.fileoutputformat.compress=true"
    })
final class Export extends BulkJob {
  @Parameters(index = "0", paramLabel = "TABLE")
  private String table = "";

  @Parameters(index = "1", paramLabel = "DIRECTORY", description = "It must not exist yet.")
  private String directory = "";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "VERSIONS",
      description = "Of each column; 1 if not given.")
  private int versions = 1;

  @Parameters(index = "3", arity = "0..1", paramLabel = "STARTTIME")
  private long startTime;

  @Parameters(index = "4", arity = "0..1", paramLabel = "ENDTIME")
  private long endTime = Long.MAX_VALUE;

  @Parameters(
      index = "5",
      arity = "0..1",
      paramLabel = "PREFIX|^REGEX",
      description = "Of the row keys.")
  private String rows = "";

  @Override
  void configure(Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    Scan scan =
        TableInputFormat.createScanFromConfiguration(conf)
            .readVersions(versions)
            .setTimeRange(startTime, endTime)
            .setAllowPartialResults(true)
            .setRaw(conf.getBoolean("hbase.mapreduce.include.deleted.rows", false))
            .setBatch(conf.getInt("hbase.export.scanner.batch", -1));
    if (rows.startsWith("^")) {
      scan.setFilter(
          new RowFilter(CompareOperator.EQUAL, new RegexStringComparator(rows.substring(1))));
    } else if (!rows.isEmpty()) {
      scan.setFilter(new PrefixFilter(Bytes.toBytesBinary(rows)));
    }
    TableMapReduceUtil.initTableMapperJob(table, scan, PassRows.class, null, null, job);
    job.setOutputFormatClass(ExportFiles.Output.class);
    job.setOutputKeyClass(ImmutableBytesWritable.class);
    job.setOutputValueClass(Result.class);
    FileOutputFormat.setOutputPath(job, new Path(directory));
  }

  static final class PassRows extends IdentityTableMapper {
    @Override
    public void run(Context task) throws IOException, InterruptedException {
      RowTally tally = new RowTally(task);
      while (task.nextKeyValue()) {
        tally.add(task.getCurrentValue());
        task.write(task.getCurrentKey(), task.getCurrentValue());
      }
    }
  }
}
