package io.basaltdb.proto;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Bytes as people read and type them: printable ASCII as it is, all else as {@code \xNN}. */
public final class Printable {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final int ESCAPE_LENGTH = 4;

  private Printable() {}

  public static String of(byte[] bytes) {
    return of(bytes, 0, bytes.length);
  }

  public static String of(ByteString bytes) {
    return of(bytes.toByteArray());
  }

  public static String of(byte[] array, int offset, int length) {
    StringBuilder text = new StringBuilder(length);
    for (int i = offset; i < offset + length; i++) {
      byte next = array[i];
      if (next >= ' ' && next <= '~' && next != '\\') {
        text.append((char) next);
      } else {
        text.append("\\x").append(HEX.toHexDigits(next));
      }
    }
    return text.toString();
  }

  /** The inverse of {@link #of}. Whatever is not a whole escape stands for its UTF-8 bytes. */
  public static byte[] parse(String text) {
    byte[] typed = text.getBytes(StandardCharsets.UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(typed.length);
    int at = 0;
    while (at < typed.length) {
      if (isEscape(typed, at)) {
        bytes.write(
            (HexFormat.fromHexDigit(typed[at + 2]) << 4) | HexFormat.fromHexDigit(typed[at + 3]));
        at += ESCAPE_LENGTH;
      } else {
        bytes.write(typed[at++]);
      }
    }
    return bytes.toByteArray();
  }

  private static boolean isEscape(byte[] typed, int at) {
    return at + ESCAPE_LENGTH <= typed.length
        && typed[at] == '\\'
        && typed[at + 1] == 'x'
        && HexFormat.isHexDigit(typed[at + 2] & 0xFF)
        && HexFormat.isHexDigit(typed[at + 3] & 0xFF);
  }
}
