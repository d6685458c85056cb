package io.basaltdb.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** The user's terminal: line editing, history, completion and Ctrl-C. Called from Ruby. */
public final class Console implements AutoCloseable {
  /** What completion replaces: the name or column that ends at the cursor. */
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_:.-]*$");

  private final Terminal terminal;
  private final LineReader reader;
  private Function<String, List<String>> completions = beforeWord -> List.of();

  Console() throws IOException {
    terminal = TerminalBuilder.builder().system(true).dumb(true).encoding(UTF_8).build();
    if (terminal.getWidth() == 0 || terminal.getHeight() == 0) {
      // As on some serial and container consoles, where JLine would find no room for a prompt.
      terminal.setSize(new Size(80, 24));
    }
    reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser((line, cursor, context) -> new Line(line, cursor))
            .completer((unused, line, candidates) -> complete(line, candidates))
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true) // ! and \ belong to Ruby.
            .variable(LineReader.ERRORS, 0) // Never "correct" a name into another table's.
            .variable(LineReader.HISTORY_SIZE, 5000)
            .variable(LineReader.HISTORY_FILE, historyFile())
            .build();
  }

  /** Whether standard input and output are both a terminal. */
  @SuppressWarnings(
      "SystemConsoleNull") // The launcher asks for the console that is null otherwise.
  static boolean isAvailable() {
    return System.console() != null;
  }

  /** Null at the end of input. Ctrl-C throws {@link org.jline.reader.UserInterruptException}. */
  public @Nullable String readLine(String prompt) {
    try {
      return reader.readLine(prompt);
    } catch (EndOfFileException e) {
      return null;
    }
  }

  /** {@code completions} maps the text before the current word to all that may come next. */
  public void completeWith(Function<String, List<String>> completions) {
    this.completions = completions;
  }

  /** Handles Ctrl-C while no line is being read. */
  public void onInterrupt(Runnable handler) {
    terminal.handle(Terminal.Signal.INT, signal -> handler.run());
  }

  public int width() {
    return terminal.getWidth();
  }

  /** Whether the terminal understands escape sequences. */
  public boolean isStyled() {
    return !terminal.getType().startsWith(Terminal.TYPE_DUMB);
  }

  /** How many terminal columns the text takes; East Asian characters take two each. */
  public static int columns(String text) {
    return new AttributedString(text).columnLength();
  }

  @Override
  public void close() throws IOException {
    terminal.close();
  }

  private void complete(ParsedLine line, List<Candidate> candidates) {
    for (String word :
        completions.apply(line.line().substring(0, line.cursor() - line.wordCursor()))) {
      String label = word.replaceFirst("(['\" ]| => )$", "");
      candidates.add(new Candidate(word, label, null, null, null, null, false));
    }
  }

  /**
   * History holds data that was typed, so only its owner may read it. Null if it cannot be kept.
   */
  private static @Nullable Path historyFile() {
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    Path file = Path.of(home, ".basalt_history");
    try {
      return Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (FileAlreadyExistsException e) {
      return file;
    } catch (IOException e) {
      return null;
    }
  }

  /** A line as JLine needs to see it: one word, with no quoting rules of JLine's own. */
  private record Line(String line, int cursor) implements CompletingParsedLine {
    @Override
    public String word() {
      Matcher word = WORD.matcher(line.substring(0, cursor));
      return word.find() ? word.group() : "";
    }

    @Override
    public int wordCursor() {
      return word().length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return wordCursor();
    }

    @Override
    public int rawWordLength() {
      return wordCursor();
    }
  }
}
