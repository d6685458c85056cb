package io.basaltdb.client.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The grammar of the filter language. It reads bytes, one to a char, so that any byte can be
 * quoted.
 */
final class FilterParser {
  private static final int MAX_DEPTH = 100;
  private static final Pattern NAME = Pattern.compile("[A-Za-z]\\w*");
  private static final Pattern BARE_ARGUMENT = Pattern.compile("[-+\\w.]+|[<>=!]+");

  private final String text;
  private int at;

  FilterParser(byte[] text) {
    this.text = new String(text, ISO_8859_1);
  }

  Filter parse() {
    Filter filter = any(0);
    if (skipSpace() < text.length()) {
      throw expected("AND, OR or the end");
    }
    return filter;
  }

  private Filter any(int depth) {
    return list("OR", FilterList.Operator.MUST_PASS_ONE, () -> all(depth));
  }

  private Filter all(int depth) {
    return list("AND", FilterList.Operator.MUST_PASS_ALL, () -> single(depth));
  }

  private Filter list(String keyword, FilterList.Operator operator, Supplier<Filter> member) {
    List<Filter> members = new ArrayList<>();
    do {
      members.add(member.get());
    } while (take(keyword));
    return members.size() == 1 ? members.get(0) : new FilterList(operator, members);
  }

  private Filter single(int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("The filter is nested more than " + MAX_DEPTH + " deep");
    }
    if (take("SKIP")) {
      return new SkipFilter(single(depth + 1));
    }
    if (take("WHILE")) {
      return new WhileMatchFilter(single(depth + 1));
    }
    if (take("(")) {
      Filter inner = any(depth + 1);
      require(")");
      return inner;
    }
    String name = match(NAME, "the name of a filter");
    require("(");
    List<FilterCall.Argument> arguments = new ArrayList<>();
    if (!take(")")) {
      do {
        arguments.add(
            take("'")
                ? new FilterCall.Argument(quoted(), true)
                : new FilterCall.Argument(
                    match(BARE_ARGUMENT, "an argument (text goes in single quotes)"), false));
      } while (take(","));
      require(")");
    }
    return new FilterCall(name, arguments).toFilter();
  }

  /** The rest of a quoted text, in which two quotes stand for one. */
  private String quoted() {
    StringBuilder value = new StringBuilder();
    while (true) {
      int quote = text.indexOf('\'', at);
      if (quote < 0) {
        throw expected("text that ends with a single quote");
      }
      value.append(text, at, quote);
      at = quote + 1;
      if (!text.startsWith("'", at)) {
        return value.toString();
      }
      value.append('\'');
      at++;
    }
  }

  private int skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private boolean take(String token) {
    boolean found = text.startsWith(token, skipSpace());
    at += found ? token.length() : 0;
    return found;
  }

  private void require(String token) {
    if (!take(token)) {
      throw expected("'" + token + "'");
    }
  }

  private String match(Pattern pattern, String what) {
    Matcher matcher = pattern.matcher(text).region(skipSpace(), text.length());
    if (!matcher.lookingAt()) {
      throw expected(what);
    }
    at = matcher.end();
    return matcher.group();
  }

  private IllegalArgumentException expected(String what) {
    String rest = new String(text.substring(at).getBytes(ISO_8859_1), UTF_8);
    String found =
        rest.isEmpty()
            ? "its end"
            : "\"" + (rest.length() > 30 ? rest.substring(0, 30) + "..." : rest) + "\"";
    String hint =
        rest.chars().anyMatch(c -> "‘’“”".indexOf(c) >= 0)
            ? ". It has curly quotes: type straight ones (')"
            : "";
    return new IllegalArgumentException("The filter needs " + what + " at " + found + hint);
  }
}
