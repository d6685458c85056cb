package io.basaltdb.client.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltdb.proto.wire.FilterWire;
import java.util.regex.Pattern;

/** Equals the values in which the pattern is found. */
public final class RegexStringComparator extends ByteArrayComparable {
  public RegexStringComparator(String pattern, int flags) {
    super(
        FilterWire.RegexStringComparator.newBuilder()
            .setPattern(Pattern.compile(pattern, flags).pattern())
            .setPatternFlags(flags)
            .setCharset(UTF_8.name())
            .build());
  }

  public RegexStringComparator(String pattern) {
    this(pattern, Pattern.DOTALL);
  }

  @Override
  boolean orders() {
    return false;
  }
}
