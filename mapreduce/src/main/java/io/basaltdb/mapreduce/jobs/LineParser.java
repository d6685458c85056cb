package io.basaltdb.mapreduce.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.CellUtil;
import io.basaltdb.client.HConstants;
import io.basaltdb.client.Put;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Turns the fields of a line into a Put, as importtsv.columns says. */
final class LineParser {
  static final String TIMESTAMP = "importtsv.timestamp";
  private static final String COLUMNS = "importtsv.columns";
  private static final String HEADER = "importtsv.header";
  private static final String ROW_KEY = "HBASE_ROW_KEY";
  private static final String TS_KEY = "HBASE_TS_KEY";
  private static final String CELL_TTL = "HBASE_CELL_TTL";

  /** Its message is the cause, for a user to read. */
  static final class BadLineException extends Exception {
    private static final long serialVersionUID = 1L;

    BadLineException(String cause) {
      super(cause, null, false, false);
    }
  }

  private final List<String> names;

  /** The family and qualifier of each field that is a column, by the field's index. */
  private final byte[][][] columns;

  private final int rowField;
  private final int timestampField;
  private final int ttlField;
  private final long timestamp;
  private final boolean skipEmpty;
  private final int minFields;
  private final @Nullable Boolean header;
  private final char separator;

  LineParser(Configuration conf) {
    names = List.of(conf.getTrimmedStrings(COLUMNS));
    rowField = names.indexOf(ROW_KEY);
    timestampField = names.indexOf(TS_KEY);
    ttlField = names.indexOf(CELL_TTL);
    columns = new byte[names.size()][0][];
    for (int i = 0; i < columns.length; i++) {
      String name = names.get(i);
      if (names.indexOf(name) < i) {
        throw new IllegalArgumentException(COLUMNS + " names " + name + " twice");
      }
      if (i == rowField || i == timestampField || i == ttlField) {
        continue;
      }
      if (name.startsWith("HBASE_") && !name.contains(":")) {
        throw new IllegalArgumentException(
            "%s names %s. The special fields are %s, %s and %s."
                .formatted(COLUMNS, name, ROW_KEY, TS_KEY, CELL_TTL));
      }
      columns[i] = CellUtil.parseColumn(Bytes.toBytes(name.contains(":") ? name : name + ":"));
    }
    if (rowField < 0 || Arrays.stream(columns).allMatch(column -> column.length == 0)) {
      throw new IllegalArgumentException(
          "Name the row key and the columns, in the order of the fields: -D"
              + COLUMNS
              + "="
              + ROW_KEY
              + ",info:name,info:city");
    }
    timestamp = conf.getLong(TIMESTAMP, 0);
    if (timestamp < 0) {
      throw new IllegalArgumentException(TIMESTAMP + " cannot be negative");
    }
    skipEmpty = conf.getBoolean("importtsv.skip.empty.columns", false);
    minFields =
        conf.getBoolean("importtsv.allow.short.lines", false)
            ? 1 + Collections.max(List.of(1, rowField, timestampField, ttlField))
            : columns.length;
    header = conf.get(HEADER) == null ? null : conf.getBoolean(HEADER, false);
    separator = TextLayout.of(conf).separator();
  }

  Set<byte[]> families() {
    return Arrays.stream(columns)
        .filter(column -> column.length > 0)
        .map(column -> column[0])
        .collect(Collectors.toCollection(() -> new TreeSet<>(Bytes.BYTES_COMPARATOR)));
  }

  /**
   * Whether a file's first line is to be skipped. Unless the user has said so, that takes a line
   * that names every column.
   */
  boolean isHeader(Line line) throws IOException {
    byte[] start = line.fields().get(0);
    if (Bytes.startsWith(start, new byte[] {-1, -2})
        || Bytes.startsWith(start, new byte[] {-2, -1})) {
      throw new IOException(
          "A file starts with the byte order mark of UTF-16. Set -Dimporttsv.encoding=UTF-16.");
    }
    if (header != null) {
      return header;
    }
    List<String> words = line.fields().stream().map(LineParser::word).toList();
    int inPlace = 0;
    int anywhere = 0;
    int total = 0;
    for (int i = 0; i < columns.length; i++) {
      if (columns[i].length > 0) {
        int at =
            Math.max(
                words.lastIndexOf(word(columns[i][columns[i][1].length > 0 ? 1 : 0])),
                words.lastIndexOf(word(Bytes.toBytes(names.get(i)))));
        total++;
        anywhere += at >= 0 ? 1 : 0;
        inPlace += at == i ? 1 : 0;
      }
    }
    if (inPlace < total && anywhere > 1 && 2 * anywhere >= total) {
      throw new IOException(
          "The first line of a file, '%s', looks like a header but differs from %s. Check the order, then set -D%s=true or false."
              .formatted(quote(line), COLUMNS, HEADER));
    }
    return inPlace == total;
  }

  /**
   * Whether a later line names every column, as it does beneath a title. One name could be chance.
   */
  boolean isStrayHeader(Line line) {
    List<Integer> fields =
        IntStream.range(0, Math.min(columns.length, line.fields().size()))
            .filter(i -> columns[i].length > 0)
            .boxed()
            .toList();
    return !Boolean.FALSE.equals(header)
        && fields.size() > 1
        && fields.stream()
            .allMatch(
                i ->
                    !word(columns[i][1]).isEmpty()
                        && word(line.fields().get(i)).equals(word(columns[i][1])));
  }

  /**
   * Whether a first line that passed for a header is data all the same, as in {@code row1 c1 c2}.
   * It is if the next line has the same values under another key.
   */
  boolean isDataAfterAll(Line first, @Nullable Line next) throws IOException {
    if (header != null || first.fields().size() <= rowField) {
      return false;
    }
    byte[] key = first.fields().get(rowField);
    if (next != null
        && next.fields().size() == first.fields().size()
        && IntStream.range(0, first.fields().size())
            .allMatch(
                i ->
                    Arrays.equals(first.fields().get(i), next.fields().get(i))
                        == (i != rowField))) {
      return true;
    }
    if (word(key).chars().anyMatch(Character::isDigit)) {
      throw new IOException(
          "The first line of a file, '%s', could be a header or a row. Set -D%s=true or false."
              .formatted(quote(first), HEADER));
    }
    return false;
  }

  /** A name without its case and punctuation. */
  private static String word(byte[] name) {
    return new String(name, UTF_8).toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  Put parse(Line line) throws BadLineException {
    List<byte[]> fields = line.fields();
    int count = Math.min(fields.size(), columns.length);
    if (count < minFields || !line.isBlankFrom(columns.length)) {
      throw new BadLineException(
          "it has %d field(s), and %s names %d: '%s'%s"
              .formatted(
                  fields.size(),
                  COLUMNS,
                  columns.length,
                  quote(line),
                  fields.size() == 1 ? separatorAdvice(fields.get(0)) : ""));
    }
    byte[] row = fields.get(rowField);
    if (row.length == 0 || row.length > HConstants.MAX_ROW_LENGTH) {
      throw new BadLineException(
          row.length == 0
              ? "its row key is empty"
              : "its row key has "
                  + row.length
                  + " bytes, and the limit is "
                  + HConstants.MAX_ROW_LENGTH);
    }
    Put put =
        new Put(
            row, timestampField < 0 ? timestamp : millis(fields.get(timestampField), "timestamp"));
    if (ttlField >= 0) {
      put.setTTL(millis(fields.get(ttlField), "time to live"));
    }
    for (int i = 0; i < count; i++) {
      if (columns[i].length > 0 && !(skipEmpty && fields.get(i).length == 0)) {
        put.addColumn(columns[i][0], columns[i][1], fields.get(i));
      }
    }
    return put;
  }

  /** Names a usual separator that would give the line the right number of fields. */
  private String separatorAdvice(byte[] line) {
    String text = new String(line, UTF_8);
    return Stream.of(";", ",", "\t", "|")
        .filter(other -> text.split(Pattern.quote(other), -1).length == columns.length)
        .findFirst()
        .map(other -> ". Try -Dimporttsv.separator='" + other.replace("\t", "\\t") + "'.")
        .orElse(". Is importtsv.separator right?");
  }

  private static long millis(byte[] field, String what) throws BadLineException {
    String text = new String(field, UTF_8).strip();
    if (text.isEmpty() || text.length() > 18 || !text.chars().allMatch(c -> c >= '0' && c <= '9')) {
      throw new BadLineException("its " + what + " '" + text + "' is not a number of milliseconds");
    }
    return Long.parseLong(text);
  }

  private String quote(Line line) {
    String text =
        line.fields().stream()
            .map(field -> new String(field, UTF_8))
            .collect(Collectors.joining(String.valueOf(separator)));
    return (text.length() > 80 ? text.substring(0, 80) + "..." : text)
        .replace("\t", "\\t")
        .replaceAll("\\p{Cntrl}", "?");
  }
}
