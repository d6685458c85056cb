package io.basaltdb.server;

import io.basaltdb.proto.Site;
import io.basaltdb.proto.SiteFile;
import io.basaltdb.server.security.Exposure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A process's settings: {@code hbase-site.xml} overlaid with {@code -D} options. Immutable.
 *
 * <p>Values are trimmed, an empty one counts as unset, and variables are as {@link Site} has them.
 * A value of the wrong type throws {@link StartException}, so read settings while starting.
 */
public final class Settings {
  public static final String BIND_ADDRESS = "basalt.bind.address";
  public static final String LOOPBACK = "127.0.0.1";

  private static final Pattern SIZE = Pattern.compile("(\\d+)\\s*([kmgt]?)(?:i?b)?");

  private final Map<String, String> values;

  /** Hadoop's own settings. Variables may refer to them, but it is Hadoop that reads them. */
  private final Map<String, String> beneath;

  private final boolean standalone;

  private Settings(Map<String, String> values, Map<String, String> beneath, boolean standalone) {
    this.values = Map.copyOf(values);
    this.beneath = Map.copyOf(beneath);
    this.standalone = standalone;
  }

  public static Settings of(Map<String, String> values) {
    return new Settings(values, Map.of(), false);
  }

  /**
   * Reads a site file, over Hadoop's files that lie beside it or in HADOOP_CONF_DIR, and lays
   * {@code overrides} over it.
   */
  public static Settings load(Path siteFile, Map<String, String> overrides) {
    Site site = new Site();
    try {
      for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
        Path beside = siteFile.resolveSibling(name);
        for (URL file :
            Files.exists(beside) ? List.of(beside.toUri().toURL()) : SiteFile.ofHadoop(name)) {
          site.add(file);
        }
      }
      site.addHBaseDefaults();
      Map<String, String> values = new HashMap<>(site.add(siteFile.toUri().toURL()));
      values.putAll(overrides);
      return new Settings(values, site.values(), false);
    } catch (IOException e) {
      throw new StartException(String.valueOf(e.getMessage()), e);
    }
  }

  public Settings with(String key, String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.put(key, value);
    return new Settings(changed, beneath, standalone);
  }

  public Settings asStandalone() {
    return new Settings(values, beneath, true);
  }

  /** Whether ZooKeeper, the master and the only region server all share this process. */
  public boolean standalone() {
    return standalone;
  }

  public Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key))
        .map(value -> expand(key, value).strip())
        .filter(value -> !value.isEmpty());
  }

  public String get(String key, String fallback) {
    return get(key).orElse(fallback);
  }

  public int getInt(String key, int fallback) {
    return getInt(key, fallback, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  public int getInt(String key, int fallback, int min, int max) {
    long value = getLong(key, fallback);
    if (value < min || value > max) {
      throw invalid(key, "a whole number from %d to %d".formatted(min, max));
    }
    return (int) value;
  }

  public long getLong(String key, long fallback) {
    return parse(key, Long::parseLong, "a whole number").orElse(fallback);
  }

  public boolean getBoolean(String key, boolean fallback) {
    return getChoice(key, String.valueOf(fallback), List.of("true", "false")).equals("true");
  }

  /** One of the lower-case {@code choices}; the setting may be in any case. */
  public String getChoice(String key, String fallback, List<String> choices) {
    String value = get(key, fallback).toLowerCase(Locale.ROOT);
    if (!choices.contains(value)) {
      throw invalid(key, String.join(" or ", choices));
    }
    return value;
  }

  /** A size in bytes, with an optional binary unit: {@code 65536}, {@code 64k}, {@code 10 GB}. */
  public long getBytes(String key, long fallback) {
    return parse(key, Settings::parseSize, "a size such as 1048576 or 64m").orElse(fallback);
  }

  /** A duration, given in milliseconds as HBase's are. */
  public Duration getMillis(String key, Duration fallback) {
    String expected = "a number of milliseconds";
    Duration value = parse(key, Long::parseLong, expected).map(Duration::ofMillis).orElse(fallback);
    if (value.isNegative()) {
      throw invalid(key, expected);
    }
    return value;
  }

  /** A port to listen on; 0 picks a free one. */
  public int getPort(String key, int fallback) {
    return getInt(key, fallback, 0, 65535);
  }

  /** Where to listen: the host under {@code hostKey}, else {@link #BIND_ADDRESS}, else loopback. */
  public InetSocketAddress listenAddress(String hostKey, String portKey, int fallbackPort) {
    String key = get(hostKey).isPresent() ? hostKey : BIND_ADDRESS;
    var address = new InetSocketAddress(get(key, LOOPBACK), getPort(portKey, fallbackPort));
    if (address.isUnresolved()) {
      throw invalid(key, "an address or name of this machine");
    }
    Exposure.check(this, key, address.getAddress());
    return address;
  }

  /** Every setting that has a value, references expanded, in key order. */
  public Map<String, String> asMap() {
    Map<String, String> expanded = new TreeMap<>();
    values.keySet().forEach(key -> get(key).ifPresent(value -> expanded.put(key, value)));
    return Collections.unmodifiableMap(expanded);
  }

  /** The error for a setting whose value is not what {@code expected} describes. */
  public StartException invalid(String key, String expected) {
    return new StartException(
        "Setting %s is '%s' but must be %s.".formatted(key, get(key, ""), expected));
  }

  private <T> Optional<T> parse(String key, Function<String, T> parser, String expected) {
    try {
      return get(key).map(parser);
    } catch (NumberFormatException | ArithmeticException e) {
      throw invalid(key, expected);
    }
  }

  private static long parseSize(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw new NumberFormatException(text);
    }
    int shift = size.group(2).isEmpty() ? 0 : 10 * (1 + "kmgt".indexOf(size.group(2)));
    return Math.multiplyExact(Long.parseLong(size.group(1)), 1L << shift);
  }

  private String expand(String key, String value) {
    try {
      return Site.expand(value, name -> values.getOrDefault(name, beneath.get(name)));
    } catch (IllegalStateException e) {
      throw new StartException("Setting %s: %s.".formatted(key, e.getMessage()), e);
    }
  }
}
