package io.basaltdb.mapreduce.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads text files as lines of fields. Plain files are divided among mappers; quoted ones are read
 * whole.
 */
final class DelimitedInputFormat extends FileInputFormat<NullWritable, Line> {
  @Override
  protected boolean isSplitable(JobContext job, Path file) {
    return TextLayout.of(job.getConfiguration()).isPlain() && codec(job, file) == null;
  }

  private static @Nullable CompressionCodec codec(JobContext job, Path file) {
    return new CompressionCodecFactory(job.getConfiguration()).getCodec(file);
  }

  @Override
  public RecordReader<NullWritable, Line> createRecordReader(
      InputSplit split, TaskAttemptContext task) throws IOException {
    TextLayout layout = TextLayout.of(task.getConfiguration());
    return layout.isPlain()
        ? new PlainLines((FileSplit) split, task, layout)
        : new CsvLines((FileSplit) split, task, layout);
  }

  private abstract static class Lines extends RecordReader<NullWritable, Line> {
    Line line = new Line(List.of(), 0, 0);

    @Override
    public void initialize(InputSplit split, TaskAttemptContext task) {}

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public Line getCurrentValue() {
      return line;
    }
  }

  /** Hadoop's reader knows all three line ends, the byte order mark and compression. */
  private static final class PlainLines extends Lines {
    private final LineRecordReader reader = new LineRecordReader();
    private final byte separator;
    private final boolean numbered;

    PlainLines(FileSplit split, TaskAttemptContext task, TextLayout layout) throws IOException {
      reader.initialize(split, task);
      separator = (byte) layout.separator();
      numbered = split.getStart() == 0;
    }

    @Override
    public boolean nextKeyValue() throws IOException {
      if (!reader.nextKeyValue()) {
        return false;
      }
      byte[] bytes = reader.getCurrentValue().getBytes();
      int length = reader.getCurrentValue().getLength();
      List<byte[]> fields = new ArrayList<>(line.fields().size());
      for (int start = 0; start <= length; ) {
        int end = start;
        while (end < length && bytes[end] != separator) {
          end++;
        }
        fields.add(Arrays.copyOfRange(bytes, start, end));
        start = end + 1;
      }
      line = new Line(fields, numbered ? line.number() + 1 : 0, reader.getCurrentKey().get());
      return true;
    }

    @Override
    public float getProgress() throws IOException {
      return reader.getProgress();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }

  private static final class CsvLines extends Lines {
    private final FileSplit split;
    private final org.apache.hadoop.fs.FSDataInputStream file;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private final Charset stored;

    CsvLines(FileSplit split, TaskAttemptContext task, TextLayout layout) throws IOException {
      this.split = split;
      file = split.getPath().getFileSystem(task.getConfiguration()).open(split.getPath());
      CompressionCodec codec = codec(task, split.getPath());
      InputStream bytes =
          BOMInputStream.builder()
              .setInputStream(codec == null ? file : codec.createInputStream(file))
              .get();
      // ISO-8859-1 there and back keeps every byte.
      Charset charset = layout.charset();
      stored = charset == null ? ISO_8859_1 : UTF_8;
      CSVFormat format =
          CSVFormat.RFC4180
              .builder()
              .setDelimiter(layout.separator())
              .setQuote(layout.quoted() ? Character.valueOf('"') : null)
              .get();
      parser =
          format.parse(
              new InputStreamReader(
                  bytes, Objects.requireNonNullElse(charset, ISO_8859_1).newDecoder()));
      records = parser.iterator();
    }

    /** Broken quoting cannot be skipped: it leaves open where the next line starts. */
    @Override
    public boolean nextKeyValue() throws IOException {
      long number = parser.getCurrentLineNumber() + 1;
      try {
        if (!records.hasNext()) {
          return false;
        }
      } catch (UncheckedIOException e) {
        String cause =
            e.getCause() instanceof CharacterCodingException
                ? " or soon after: the text is not in the given importtsv.encoding"
                : ": "
                    + e.getMessage()
                    + ". If quotes are ordinary characters in this file, set -Dimporttsv.quoted=false.";
        throw new IOException(split.getPath() + ", line " + number + cause, e);
      }
      line =
          new Line(
              records.next().stream().map(field -> field.getBytes(stored)).toList(), number, 0);
      return true;
    }

    @Override
    public float getProgress() throws IOException {
      return Math.min(1, (float) file.getPos() / Math.max(1, split.getLength()));
    }

    @Override
    public void close() throws IOException {
      parser.close();
    }
  }
}
