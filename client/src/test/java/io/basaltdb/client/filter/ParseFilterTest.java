package io.basaltdb.client.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltdb.client.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParseFilterTest {
  @Test
  void readsQuotesAndAnyBytes() {
    assertThat(new ParseFilter().parseFilterString(" PrefixFilter ( 'it''s (Zoë) AND' ) ").toWire())
        .isEqualTo(new PrefixFilter(Bytes.toBytes("it's (Zoë) AND")).toWire());
    assertThat(
            new ParseFilter()
                .parseFilterString(Bytes.toBytesBinary("PrefixFilter('\\xFF\\x00')"))
                .toWire())
        .isEqualTo(new PrefixFilter(new byte[] {-1, 0}).toWire());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      PrefixFilter(‘a’)                     | curly quotes
      PrefixFilter("a")                     | single quotes
      PrefixFilter(a)                       | Argument 1 must be in single quotes
      PrefixFilter('a                       | ends with a single quote
      PrefixFilter('a', 'b')                | too many arguments. Write PrefixFilter('prefix')
      PrefixFilter('a') and KeyOnlyFilter() | needs AND, OR or the end at "and
      (PrefixFilter('a')                    | needs ')' at its end
      PrefixFiltre('a')                     | There is no filter PrefixFiltre
      PageFilter(-1)                        | cannot be negative
      PageFilter(ten)                       | must be a number
      ValueFilter(==, 'binary:a')           | one of <, <=
      ValueFilter(=, 'a')                   | starts with binary:
      ValueFilter(<, 'substring:a')         | works only with EQUAL
      ValueFilter(=, 'regexstring:(')       | Unclosed group
      """)
  void namesWhatIsWrong(String text, String cause) {
    assertThatThrownBy(() -> new ParseFilter().parseFilterString(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void refusesEndlessNesting() {
    assertThatThrownBy(() -> new ParseFilter().parseFilterString("(".repeat(100_000)))
        .hasMessageContaining("nested");
  }
}
