package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.Result;
import io.basaltdb.mapreduce.ImmutableBytesWritable;
import java.io.DataOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableName;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * The files of HBase's Export: sequence files whose header names HBase's classes for a key and a
 * Result.
 */
final class ExportFiles {
  private static final String KEY_CLASS = "org.apache.hadoop.hbase.io.ImmutableBytesWritable";
  private static final String VALUE_CLASS = "org.apache.hadoop.hbase.client.Result";

  private ExportFiles() {}

  static final class Input extends SequenceFileInputFormat<ImmutableBytesWritable, Result> {
    static {
      WritableName.addName(ImmutableBytesWritable.class, KEY_CLASS);
      WritableName.addName(Result.class, VALUE_CLASS);
    }

    /**
     * Checks each file's header, so that a wrong directory is refused before anything is written.
     */
    @Override
    protected List<FileStatus> listStatus(JobContext job) throws IOException {
      List<FileStatus> files = super.listStatus(job);
      for (FileStatus file : files) {
        try (SequenceFile.Reader reader =
            new SequenceFile.Reader(
                job.getConfiguration(), SequenceFile.Reader.file(file.getPath()))) {
          if (reader.getValueClass() != Result.class) {
            throw new IOException(
                file.getPath()
                    + " holds "
                    + reader.getValueClassName()
                    + ", and so is not a file of an export");
          }
        }
      }
      return files;
    }
  }

  static final class Output extends SequenceFileOutputFormat<ImmutableBytesWritable, Result> {
    @Override
    public RecordWriter<ImmutableBytesWritable, Result> getRecordWriter(TaskAttemptContext task)
        throws IOException {
      Configuration conf = task.getConfiguration();
      CompressionCodec codec =
          ReflectionUtils.newInstance(getOutputCompressorClass(task, DefaultCodec.class), conf);
      Path path = getDefaultWorkFile(task, "");
      FSDataOutputStream file =
          new FSDataOutputStream(
              new RenamingHeader(path.getFileSystem(conf).create(path, false)), null);
      SequenceFile.Writer writer =
          SequenceFile.createWriter(
              conf,
              SequenceFile.Writer.stream(file),
              SequenceFile.Writer.keyClass(ImmutableBytesWritable.class),
              SequenceFile.Writer.valueClass(Result.class),
              SequenceFile.Writer.compression(
                  getCompressOutput(task)
                      ? getOutputCompressionType(task)
                      : SequenceFile.CompressionType.NONE,
                  codec));
      return new RecordWriter<>() {
        @Override
        public void write(ImmutableBytesWritable row, Result result) throws IOException {
          writer.append(row, result);
        }

        @Override
        public void close(TaskAttemptContext sameTask) throws IOException {
          try (file) {
            writer.close();
          }
        }
      };
    }
  }

  /**
   * Hadoop always writes the classes' real names, which follow the four bytes of magic and version.
   */
  private static final class RenamingHeader extends FilterOutputStream {
    private static final int NAMES_AT = 4;
    private static final int NAMES_END =
        NAMES_AT
            + 2
            + ImmutableBytesWritable.class.getName().length()
            + Result.class.getName().length();

    private int position;

    RenamingHeader(OutputStream out) {
      super(out);
    }

    @Override
    public void write(int oneByte) throws IOException {
      if (position < NAMES_AT || position >= NAMES_END) {
        out.write(oneByte);
      } else if (position == NAMES_AT) {
        Text.writeString(new DataOutputStream(out), KEY_CLASS);
        Text.writeString(new DataOutputStream(out), VALUE_CLASS);
      }
      position = Math.min(position + 1, NAMES_END);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (position < NAMES_END) {
        super.write(bytes, offset, length);
      } else {
        out.write(bytes, offset, length);
      }
    }
  }
}
