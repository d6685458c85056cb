package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.HBaseAdmin;
import io.basaltdb.client.HColumnDescriptor;
import io.basaltdb.client.HTableDescriptor;
import io.basaltdb.client.Put;
import io.basaltdb.mapreduce.LocalFailures;
import io.basaltdb.mapreduce.LocalMode;
import io.basaltdb.mapreduce.TableMapReduceUtil;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import org.apache.commons.codec.binary.Base64OutputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The importtsv command. */
@Command(
    description = "Loads delimited text into a table, which it creates if needed.",
    footer = {
      "",
      "Settings (-D):",
      "  importtsv.columns=HBASE_ROW_KEY,f:a,f:b  what each field is (required);",
      "                                     also HBASE_TS_KEY and HBASE_CELL_TTL",
      "  importtsv.separator=,              a tab, or a comma for .csv files",
      "  importtsv.quoted=true              CSV quoting; on for , and ;",
      "  importtsv.header=true              skips each file's first line; unset,",
      "                                     only if it names the columns",
      "  importtsv.encoding=UTF-16          converts to UTF-8; unset, bytes are kept",
      "  importtsv.skip.bad.lines=true      reports them and goes on",
      "  importtsv.allow.short.lines=true   takes lines that lack their last fields",
      "  importtsv.skip.empty.columns=true  writes no cell for an empty field",
      "  importtsv.timestamp=MILLIS         the start of the job if not given",
      "  importtsv.dry.run=true             checks the files and writes nothing",
      "  create.table=no                    fails if the table is missing"
    })
final class ImportTsv extends BulkJob {
  @Parameters(index = "0", paramLabel = "TABLE")
  private String table = "";

  @Parameters(index = "1", paramLabel = "FILE|DIRECTORY")
  private String input = "";

  @Override
  void configure(Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    refuse(conf, "importtsv.bulk.output", "Leave it out: rows go straight to the table.");
    refuse(conf, "importtsv.mapper.class", "Write a job with TableOutputFormat instead.");
    TextLayout.settle(conf, input);
    // One time for the whole job makes a task that runs again write the same cells.
    conf.setIfUnset(LineParser.TIMESTAMP, Long.toString(System.currentTimeMillis()));
    LineParser parser = new LineParser(conf);
    job.setInputFormatClass(DelimitedInputFormat.class);
    FileInputFormat.setInputPaths(job, new Path(input));
    List<InputSplit> splits = new DelimitedInputFormat().getSplits(job);
    if (splits.isEmpty()) {
      throw new FileNotFoundException("There are no files in " + input);
    }
    long bytes = splits.stream().mapToLong(split -> ((FileSplit) split).getLength()).sum();
    if (conf.get(FileInputFormat.SPLIT_MAXSIZE) == null) {
      LocalMode.setDefault(conf, FileInputFormat.SPLIT_MINSIZE, LocalMode.splitBytes(job, bytes));
    }
    job.setMapperClass(ParseLines.class);
    TableMapReduceUtil.addDependencyJarsForClasses(
        conf, CSVFormat.class, BOMInputStream.class, Base64OutputStream.class);
    if (conf.getBoolean("importtsv.dry.run", false)) {
      job.setOutputFormatClass(NullOutputFormat.class);
      return;
    }
    HBaseAdmin admin = new HBaseAdmin(conf);
    if (!admin.tableExists(table) && !conf.get("create.table", "yes").equalsIgnoreCase("no")) {
      HTableDescriptor descriptor = new HTableDescriptor(table);
      parser.families().forEach(family -> descriptor.addFamily(new HColumnDescriptor(family)));
      admin.createTable(descriptor);
      System.err.println("Created table " + table);
    }
    requireFamilies(admin.getTableDescriptor(table), parser.families());
    RestoringOutput.use(job, table);
  }

  static final class ParseLines extends Mapper<NullWritable, Line, NullWritable, Put> {
    private static final String SKIP = "importtsv.skip.bad.lines";
    private static final int REPORTED_LINES = 100;
    private static final int TOP_LINES = 10;

    @Override
    public void run(Context task) throws IOException, InterruptedException {
      try {
        load(task);
      } catch (IOException e) {
        throw LocalFailures.note(task, e);
      }
    }

    private static void load(Context task) throws IOException, InterruptedException {
      LineParser parser = new LineParser(task.getConfiguration());
      FileSplit split = (FileSplit) task.getInputSplit();
      Sink sink = new Sink(task, parser, task.getCounter(Count.ROWS), task.getCounter(Count.CELLS));
      Line line = nextLine(task);
      int linesToWatch = 0;
      if (line != null && split.getStart() == 0) {
        Line first = line;
        line = nextLine(task);
        boolean namesColumns = parser.isHeader(first);
        boolean data = !namesColumns || parser.isDataAfterAll(first, line);
        linesToWatch = namesColumns && data ? 0 : TOP_LINES - 1;
        if (data) {
          sink.write(first);
        } else {
          task.getCounter(Count.HEADER_LINES).increment(1);
        }
      }
      for (; line != null; line = nextLine(task)) {
        if (linesToWatch > 0) {
          linesToWatch--;
          if (parser.isStrayHeader(line)) {
            throw new IOException(
                place(task, line)
                    + " is a header, but not the first line. Delete the lines above it, and any rows that were loaded from them.");
          }
        }
        sink.write(line);
      }
    }

    private static @Nullable Line nextLine(Context task) throws IOException, InterruptedException {
      while (task.nextKeyValue()) {
        if (!task.getCurrentValue().isBlank()) {
          return task.getCurrentValue();
        }
      }
      return null;
    }

    private static String place(Context task, Line line) {
      return ((FileSplit) task.getInputSplit()).getPath() + ", " + line.position();
    }

    private record Sink(
        Mapper<NullWritable, Line, NullWritable, Put>.Context task,
        LineParser parser,
        Counter rows,
        Counter cells) {
      void write(Line line) throws IOException, InterruptedException {
        try {
          Put put = parser.parse(line);
          if (!put.isEmpty()) {
            rows.increment(1);
            cells.increment(put.size());
            task.write(NullWritable.get(), put);
          }
        } catch (LineParser.BadLineException e) {
          badLine(task, place(task, line) + ": " + e.getMessage());
        }
      }
    }

    private static void badLine(Context task, String report) throws IOException {
      if (!task.getConfiguration().getBoolean(SKIP, false)) {
        throw new IOException(
            report
                + "\nOther lines may have been loaded. Fix this one and run again, or skip bad lines with -D"
                + SKIP
                + "=true.");
      }
      Counter bad = task.getCounter(Count.BAD_LINES);
      bad.increment(1);
      if (bad.getValue() <= REPORTED_LINES
          || task.getConfiguration().getBoolean("importtsv.log.bad.lines", false)) {
        System.err.println("Skipped " + report);
      }
    }
  }
}
