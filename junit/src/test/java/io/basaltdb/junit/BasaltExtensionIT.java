package io.basaltdb.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.Connection;
import io.basaltdb.client.ConnectionFactory;
import io.basaltdb.client.Get;
import io.basaltdb.client.HColumnDescriptor;
import io.basaltdb.client.HTableDescriptor;
import io.basaltdb.client.Put;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged jar, used as a user's test would. */
class BasaltExtensionIT {
  private static final byte[] KEY = Bytes.toBytes("k");

  @RegisterExtension
  static final BasaltExtension SHARED =
      new BasaltExtension().with("hbase.server.keyvalue.maxsize", "100");

  private static Connection shared;

  @BeforeAll
  static void createTable() throws IOException {
    shared = connect(SHARED);
    shared.getAdmin().createTable(new HTableDescriptor("t").addFamily(new HColumnDescriptor(KEY)));
    shared.getTable("t").put(new Put(KEY).add(KEY, KEY, KEY));
  }

  @AfterAll
  static void theSharedServerIsTheOnlyOneLeft() throws IOException {
    assertThat(shared.getTable("t").get(new Get(KEY)).value()).isEqualTo(KEY);
    shared.close();
    assertThat(dataDirectories()).hasSize(1);
  }

  @Test
  void theServerGoesByItsSettings() {
    assertThatThrownBy(() -> shared.getTable("t").put(new Put(KEY).add(KEY, KEY, new byte[200])))
        .hasMessageContaining("the limit is 100");
  }

  @Test
  void misuseIsExplained() {
    assertThatThrownBy(() -> ServerProcess.start(Map.of("basalt.memry", "1g")))
        .hasMessageContaining("The nearest is basalt.memory");
    assertThatThrownBy(new BasaltExtension()::clientSettings)
        .hasMessageContaining("@RegisterExtension");
    assertThatThrownBy(() -> SHARED.with("basalt.memory", "1g"))
        .hasMessageContaining("running already");
  }

  @Nested
  class InAnInstanceField {
    private static List<Path> seen = List.of();

    @RegisterExtension final BasaltExtension own = new BasaltExtension();

    @RepeatedTest(2)
    void eachTestGetsAnEmptyServer() throws IOException {
      try (Connection connection = connect(own)) {
        assertThat(connection.getAdmin().listTableNames()).isEmpty();
        connection
            .getAdmin()
            .createTable(new HTableDescriptor("u").addFamily(new HColumnDescriptor(KEY)));
      }
      seen = dataDirectories();
      assertThat(seen).hasSize(2).allSatisfy(directory -> assertThat(directory).exists());
    }

    @AfterAll
    static void itsDataIsDeleted() {
      assertThat(seen).filteredOn(directory -> directory.toFile().exists()).hasSize(1);
    }
  }

  private static Connection connect(BasaltExtension basalt) throws IOException {
    return ConnectionFactory.createConnection(basalt.clientSettings().entrySet());
  }

  /** Of the servers that run now. ProcessHandle cuts a long command line short. */
  private static List<Path> dataDirectories() throws IOException {
    List<Path> directories = new ArrayList<>();
    for (ProcessHandle child : ProcessHandle.current().children().toList()) {
      List<String> words =
          List.of(Files.readString(Path.of("/proc/" + child.pid(), "cmdline")).split("\0"));
      directories.add(Path.of(words.get(words.indexOf("--data") + 1)));
    }
    return directories;
  }
}
