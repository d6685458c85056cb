package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.Scan;
import io.basaltdb.client.filter.FilterList;
import io.basaltdb.client.filter.FirstKeyOnlyFilter;
import io.basaltdb.client.filter.KeyOnlyFilter;
import io.basaltdb.client.filter.MultiRowRangeFilter;
import io.basaltdb.mapreduce.TableInputFormat;
import io.basaltdb.mapreduce.TableMapReduceUtil;
import io.basaltdb.mapreduce.TableMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The rowcounter command. */
@Command(description = "Counts the rows of a table.", sortOptions = false)
final class RowCounter extends BulkJob {
  @Parameters(index = "0", paramLabel = "TABLE")
  private String table = "";

  @Parameters(
      index = "1..*",
      paramLabel = "FAMILY[:QUALIFIER]",
      description = "Counts only rows that have one of these columns.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--range",
      split = ";",
      paramLabel = "[START],[STOP]",
      description = "Counts only these rows.")
  private List<String> ranges = new ArrayList<>();

  @Option(
      names = "--starttime",
      paramLabel = "MILLIS",
      description = "Looks at cells from this time on.")
  private long startTime;

  @Option(
      names = "--endtime",
      paramLabel = "MILLIS",
      description = "Looks at cells before this time.")
  private long endTime = Long.MAX_VALUE;

  @Option(
      names = {"--expectedCount", "--expected-count"},
      paramLabel = "N",
      description = "Fails if the count is another.")
  private long expected = -1;

  @Override
  void configure(Job job) throws IOException {
    Scan scan = new Scan().setCacheBlocks(false).setTimeRange(startTime, endTime);
    TableInputFormat.addColumns(
        scan,
        columns.stream()
            .map(column -> Bytes.toBytesBinary(column.replaceFirst("^([^:]*):$", "$1")))
            .toArray(byte[][]::new));
    FilterList filters = new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter());
    List<MultiRowRangeFilter.RowRange> rowRanges = new ArrayList<>();
    for (String range : ranges) {
      String[] ends = range.split(",", -1);
      if (ends.length != 2) {
        throw new IllegalArgumentException(
            "A range is START,STOP, where either may be empty, and not '" + range + "'");
      }
      rowRanges.add(
          new MultiRowRangeFilter.RowRange(
              Bytes.toBytesBinary(ends[0]), true, Bytes.toBytesBinary(ends[1]), false));
      if (ranges.size() == 1) {
        scan.withStartRow(Bytes.toBytesBinary(ends[0])).withStopRow(Bytes.toBytesBinary(ends[1]));
      }
    }
    scan.setFilter(
        ranges.size() > 1 ? new FilterList(new MultiRowRangeFilter(rowRanges), filters) : filters);
    TableMapReduceUtil.initTableMapperJob(table, scan, CountRows.class, null, null, job);
    job.setOutputFormatClass(NullOutputFormat.class);
  }

  @Override
  void summarize(Map<Count, Long> counts) throws IOException {
    super.summarize(counts);
    if (expected >= 0 && !Objects.equals(counts.get(Count.ROWS), expected)) {
      throw new IOException(
          "Table "
              + table
              + " has "
              + counts.get(Count.ROWS)
              + " rows, and "
              + expected
              + " were expected");
    }
  }

  static final class CountRows extends TableMapper<NullWritable, NullWritable> {
    @Override
    public void run(Context task) throws IOException, InterruptedException {
      Counter rows = task.getCounter(Count.ROWS);
      while (task.nextKeyValue()) {
        rows.increment(1);
      }
    }
  }
}
