package io.basaltdb.junit;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives tests an empty Basalt on free loopback ports. In a static field it serves the whole class,
 * nested classes included; in an instance field, each test gets its own.
 *
 * <pre>{@code
 * @RegisterExtension static final BasaltExtension BASALT = new BasaltExtension();
 *
 * Configuration conf = HBaseConfiguration.create();
 * BASALT.clientSettings().forEach(conf::set);
 * }</pre>
 *
 * <p>The server is a child process, so it shares no library with the tests and never outlives them.
 * Its warnings go to standard error. Thread-safe.
 */
public final class BasaltExtension
    implements BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback {
  private final Map<String, String> settings = new LinkedHashMap<>();
  private @Nullable ServerProcess server;

  /** The class or test that started the server, and whose end stops it. */
  private String owner = "";

  /** A server with the default settings and no web ports. */
  public BasaltExtension() {}

  /** Gives the server a setting, as {@code -D} does on its command line. */
  public synchronized BasaltExtension with(String key, String value) {
    if (server != null) {
      throw new IllegalStateException(
          "Basalt is running already. Set " + key + " where the field is declared.");
    }
    settings.put(key, value);
    return this;
  }

  /** What Basalt's client or HBase's needs in its configuration to find this server. */
  public synchronized Map<String, String> clientSettings() {
    if (server == null) {
      throw new IllegalStateException(
          "Basalt is not running. Mark the field with @RegisterExtension, and make it static if @BeforeAll uses it.");
    }
    return server.clientSettings();
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException, InterruptedException {
    start(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException, InterruptedException {
    start(context);
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    stop(context);
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    stop(context);
  }

  private synchronized void start(ExtensionContext context)
      throws IOException, InterruptedException {
    if (server == null) {
      server = ServerProcess.start(settings);
      owner = context.getUniqueId();
    }
  }

  private synchronized void stop(ExtensionContext context) throws IOException {
    if (server != null && owner.equals(context.getUniqueId())) {
      ServerProcess ending = server;
      server = null;
      ending.discard();
    }
  }
}
