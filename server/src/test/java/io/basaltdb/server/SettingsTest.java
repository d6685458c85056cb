package io.basaltdb.server;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final String SITE =
      """
      <configuration>
        <property><name> base </name><value>/srv/zoë</value></property>
        <property name="root" value=" ${base}/root/${unknown} "/>
        <property><name>port</name><value>1</value><description>Any</description></property>
        <property><name>empty</name><value/></property>
      </configuration>
      """;

  @TempDir Path directory;

  @Test
  void readsTheFileHoweverItWasSavedAndOverridesWin() throws IOException {
    Path file = directory.resolve("site with spaces.xml");
    var expected = Map.of("base", "/srv/zoë", "root", "/srv/zoë/root/${unknown}", "port", "2");
    Files.writeString(file, SITE);
    assertThat(Settings.load(file, Map.of("port", "2")).asMap()).isEqualTo(expected);
    Files.writeString(file, "\uFEFF" + SITE.replace("\n", "\r\n"));
    assertThat(Settings.load(file, Map.of("port", "2")).asMap()).isEqualTo(expected);
    Files.writeString(file, SITE, UTF_16);
    assertThat(Settings.load(file, Map.of("port", "2")).asMap()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "<configuration><property></configuration>, is not valid XML at line 1",
    "<settings/>, starts with <settings>",
    "<configuration><property><nmae>a</nmae></property></configuration>, has no <name>",
    "<configuration><property><name>a</name><Value/></property></configuration>, a has no <value>",
    "<configuration><name>a</name></configuration>, outside any <property>",
    "<configuration><include href='gone.xml'/></configuration>, includes gone.xml",
    "<configuration><include href='site.xml'/></configuration>, includes itself",
  })
  void aBrokenFileIsNamed(String text, String cause) throws IOException {
    Path file = Files.writeString(directory.resolve("site.xml"), text);
    assertThatThrownBy(() -> Settings.load(file, Map.of()))
        .isInstanceOf(StartException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }

  @ParameterizedTest
  @CsvSource({"65536, 65536", "64k, 65536", "2 MB, 2097152", "10GiB, 10737418240"})
  void sizesTakeUnits(String text, long bytes) {
    assertThat(Settings.of(Map.of("size", text)).getBytes("size", 0)).isEqualTo(bytes);
  }

  @Test
  void aValueOfTheWrongKindIsNamed() {
    Settings settings =
        Settings.of(Map.of("a", "70000", "b", "yes", "c", "9999999999t", "d", "${e}", "e", "${d}"));
    assertThatThrownBy(() -> settings.getPort("a", 1))
        .hasMessage("Setting a is '70000' but must be a whole number from 0 to 65535.");
    assertThatThrownBy(() -> settings.getBoolean("b", false)).hasMessageContaining("true or false");
    assertThatThrownBy(() -> settings.getBytes("c", 0)).hasMessageContaining("a size");
    assertThatThrownBy(() -> settings.get("d")).hasMessageContaining("refers to itself");
  }

  @Test
  void listenersDefaultToLoopback() {
    assertThat(
            Settings.of(Map.of()).listenAddress("host", "port", 1).getAddress().isLoopbackAddress())
        .isTrue();
  }
}
