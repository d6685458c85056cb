package io.basaltdb.mapreduce.jobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The import command. */
@Command(
    description = "Loads the files of export, or of HBase's Export, into a table that exists.",
    footer = {
      "",
      "Settings (-D):",
      "  HBASE_IMPORTER_RENAME_CFS=OLD:NEW,...   renames families",
      "  import.wal.durability=SKIP_WAL          or another durability"
    })
final class Import extends BulkJob {
  @Parameters(index = "0", paramLabel = "TABLE")
  private String table = "";

  @Parameters(index = "1", paramLabel = "DIRECTORY")
  private String directory = "";

  @Override
  void configure(Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    refuse(conf, "import.bulk.output", "Leave it out: rows go straight to the table.");
    refuse(conf, "import.filter.class", "Choose the rows when you export them.");
    conf.setEnum(RewriteRows.DURABILITY, RewriteRows.durability(conf));
    job.setInputFormatClass(ExportFiles.Input.class);
    FileInputFormat.setInputPaths(job, directory);
    job.setMapperClass(RewriteRows.class);
    RestoringOutput.use(job, table);
  }
}
