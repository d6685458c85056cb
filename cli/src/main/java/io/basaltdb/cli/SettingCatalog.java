package io.basaltdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.basaltdb.server.Settings;
import io.basaltdb.server.StartException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jline.utils.Levenshtein;

/** The settings that exist, from {@code settings.tsv}, and what to say about keys that do not. */
final class SettingCatalog {
  record Entry(String section, String key, String fallback, String meaning) {}

  static final List<Entry> ENTRIES = read();

  private static final List<String> KEYS = ENTRIES.stream().map(Entry::key).toList();
  private static final String AUTHENTICATION = "hbase.security.authentication";

  private SettingCatalog() {}

  /** Refuses what would otherwise be silently ignored although the operator relies on it. */
  static void check(Settings settings) {
    for (String key : settings.asMap().keySet()) {
      if (key.startsWith("basalt.") && !KEYS.contains(key)) {
        String nearest =
            Collections.min(KEYS, comparingInt(real -> Levenshtein.distance(key, real)));
        throw new StartException(
            "There is no setting %s. The nearest is %s; docs/configuration.md lists them all."
                .formatted(key, nearest));
      }
    }
    if (!settings.get(AUTHENTICATION, "simple").equalsIgnoreCase("simple")) {
      throw settings.invalid(AUTHENTICATION, "simple, since Basalt has no Kerberos");
    }
  }

  /** HBase's keys that are set and that nothing reads. Others may be meant for Hadoop. */
  static List<String> withoutEffect(Settings settings) {
    return settings.asMap().keySet().stream()
        .filter(key -> key.matches("(hbase|hfile|zookeeper)\\..*") && !KEYS.contains(key))
        .toList();
  }

  private static List<Entry> read() {
    try (InputStream file =
        requireNonNull(SettingCatalog.class.getResourceAsStream("settings.tsv"))) {
      List<Entry> entries = new ArrayList<>();
      String section = "";
      for (String line : new String(file.readAllBytes(), UTF_8).lines().toList()) {
        if (line.startsWith("= ")) {
          section = line.substring(2);
        } else if (!line.startsWith("#")) {
          String[] fields = line.split("\t", 3);
          entries.add(new Entry(section, fields[0], fields[1], fields[2]));
        }
      }
      return List.copyOf(entries);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
