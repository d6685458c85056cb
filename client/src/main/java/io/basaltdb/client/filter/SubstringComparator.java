package io.basaltdb.client.filter;

import io.basaltdb.proto.wire.FilterWire;
import java.util.Locale;

/** Equals the values that contain the text, ignoring case. */
public final class SubstringComparator extends ByteArrayComparable {
  public SubstringComparator(String text) {
    super(
        FilterWire.SubstringComparator.newBuilder()
            .setSubstr(text.toLowerCase(Locale.ROOT))
            .build());
  }

  @Override
  boolean orders() {
    return false;
  }
}
