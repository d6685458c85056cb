package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.Bytes;
import java.nio.charset.Charset;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** How the files of importtsv are written. With no charset, bytes are taken as they are. */
record TextLayout(char separator, boolean quoted, @Nullable Charset charset) {
  private static final String SEPARATOR = "importtsv.separator";

  /** A job's XML file can hold neither a control character nor a lone blank. */
  private static final String SEPARATOR_CODE = "importtsv.separator.code";

  /** Checks the user's settings, and leaves them in the form that tasks read. */
  static void settle(Configuration conf, String input) {
    String typed =
        conf.get(
            SEPARATOR, input.toLowerCase(Locale.ROOT).matches(".*\\.csv(\\.\\w+)?") ? "," : "\t");
    byte[] separator = Bytes.toBytesBinary(typed.equals("\\t") ? "\t" : typed);
    if (separator.length != 1 || separator[0] < 0 || separator[0] == '\n' || separator[0] == '\r') {
      throw new IllegalArgumentException(
          SEPARATOR + " must be one ASCII character, \\t or \\xNN, and not '" + typed + "'");
    }
    conf.unset(SEPARATOR);
    conf.setInt(SEPARATOR_CODE, separator[0]);
    var unused = of(conf);
  }

  static TextLayout of(Configuration conf) {
    char separator = (char) conf.getInt(SEPARATOR_CODE, '\t');
    String encoding = conf.get("importtsv.encoding");
    if (encoding != null && !Charset.isSupported(encoding)) {
      throw new IllegalArgumentException(
          "importtsv.encoding names " + encoding + ", which Java does not know");
    }
    return new TextLayout(
        separator,
        conf.getBoolean("importtsv.quoted", separator == ',' || separator == ';'),
        encoding == null ? null : Charset.forName(encoding));
  }

  /** Whether every line end byte ends a line, so that a file can be read from its middle. */
  boolean isPlain() {
    return !quoted && charset == null;
  }
}
