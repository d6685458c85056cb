package io.basaltdb.mapreduce.jobs;

import java.util.List;

/**
 * The fields of one line of text, and where it starts: its number if that is known, else its
 * offset.
 */
record Line(List<byte[]> fields, long number, long offset) {
  String position() {
    return number > 0 ? "line " + number : "line at byte " + offset;
  }

  /** Spreadsheets save an empty row as a line of separators. */
  boolean isBlank() {
    return isBlankFrom(0);
  }

  boolean isBlankFrom(int index) {
    for (int i = index; i < fields.size(); i++) {
      for (byte b : fields.get(i)) {
        if (b != ' ' && b != '\t') {
          return false;
        }
      }
    }
    return true;
  }
}
