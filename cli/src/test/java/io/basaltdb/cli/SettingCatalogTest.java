package io.basaltdb.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltdb.cli.SettingCatalog.Entry;
import io.basaltdb.server.Settings;
import io.basaltdb.testkit.Basalt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SettingCatalogTest {
  private static final Pattern KEY =
      Pattern.compile("\"((?:basalt|hbase|zookeeper)\\.[\\w.]*\\w)\"");
  private static final String GENERATED = "<!-- The rest is generated from settings.tsv. -->\n";

  /**
   * Spelled like settings, but file names, attributes, variables for site files, or keys internal
   * to a job.
   */
  private static final Set<String> NOT_SETTINGS =
      Set.of(
          "basalt.home",
          "basalt.lock",
          "basalt.log",
          "basalt.mapreduce.failure.watcher",
          "basalt.mapreduce.output.moments",
          "basalt.mapreduce.partition.keys",
          "basalt.moment",
          "basalt.since",
          "hbase.local.dir",
          "hbase.regionserver.region.split.policy",
          "hbase.security.authentication",
          "hbase.table.sanity.checks",
          "hbase.tmp.dir",
          "hbase.version",
          "hbase.zookeeper.property.dataDir",
          "zookeeper.maxCnxns");

  @Test
  void listsExactlyTheKeysThatTheSourceNames() throws IOException {
    Set<String> named = new TreeSet<>();
    for (String module :
        List.of(
            "cli",
            "client",
            "console",
            "mapreduce",
            "master",
            "proto",
            "regionserver",
            "server",
            "wal")) {
      try (Stream<Path> files =
          Files.walk(Basalt.home().resolve(module).resolve("src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          KEY.matcher(Files.readString(file)).results().forEach(key -> named.add(key.group(1)));
        }
      }
    }
    named.removeIf(key -> NOT_SETTINGS.contains(key) || key.matches("hbase\\.(mapred|export).*"));

    assertThat(SettingCatalog.ENTRIES.stream().map(Entry::key))
        .as("the keys of cli's settings.tsv")
        .containsExactlyInAnyOrderElementsOf(named);
  }

  @Test
  void theManualIsUpToDate() throws IOException {
    Path manual = Basalt.home().resolve("docs/configuration.md");
    String text = Files.readString(manual);
    StringBuilder wanted =
        new StringBuilder(text.substring(0, text.indexOf(GENERATED)) + GENERATED);
    String section = "";
    for (Entry entry : SettingCatalog.ENTRIES) {
      if (!entry.section().equals(section)) {
        section = entry.section();
        wanted.append("\n### " + section + "\n\n| Key | Default | Meaning |\n|---|---|---|\n");
      }
      wanted.append(
          "| `%s` | %s | %s |\n".formatted(entry.key(), entry.fallback(), entry.meaning()));
    }
    if (Boolean.getBoolean("rewrite")) {
      Files.writeString(manual, wanted);
    }
    assertThat(text)
        .as("docs/configuration.md; -Drewrite=true updates it")
        .isEqualTo(wanted.toString());
  }

  @Test
  void aMistypedKeyIsRefusedWithTheNearest() {
    assertThatThrownBy(() -> SettingCatalog.check(Settings.of(Map.of("basalt.memroy", "1g"))))
        .hasMessageContaining("no setting basalt.memroy. The nearest is basalt.memory;");
  }

  @Test
  void kerberosIsRefusedRatherThanIgnored() {
    Settings kerberos = Settings.of(Map.of("hbase.security.authentication", "kerberos"));
    assertThatThrownBy(() -> SettingCatalog.check(kerberos)).hasMessageContaining("no Kerberos");
  }

  @Test
  void onlyUnreadHbaseKeysAreWithoutEffect() {
    Settings settings =
        Settings.of(
            Map.of(
                "hbase.master.port", "1", "hfile.block.cache.size", "0.4", "dfs.replication", "2"));
    assertThat(SettingCatalog.withoutEffect(settings)).containsExactly("hfile.block.cache.size");
  }
}
