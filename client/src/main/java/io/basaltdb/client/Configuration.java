package io.basaltdb.client;

import io.basaltdb.proto.SiteFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Settings by name. The client takes any {@code Iterable} of entries in its place, Hadoop's
 * Configuration included. Thread-safe.
 */
public final class Configuration implements Iterable<Map.Entry<String, String>> {
  private final Map<String, String> values = new ConcurrentSkipListMap<>();

  /** An empty one; {@link HBaseConfiguration#create()} also reads hbase-site.xml. */
  public Configuration() {}

  public Configuration(Iterable<Map.Entry<String, String>> other) {
    other.forEach(entry -> set(entry.getKey(), entry.getValue()));
  }

  /** Lays an XML file in Hadoop's format over the settings so far. */
  public void addResource(Path file) {
    try {
      values.putAll(SiteFile.read(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** The same for a resource of the class path, if it is there. */
  public void addResource(String name) {
    ClassLoader loader =
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), ClassLoader.getSystemClassLoader());
    URL resource = loader.getResource(name);
    try {
      values.putAll(resource == null ? Map.of() : SiteFile.read(resource));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  public void set(String name, String value) {
    values.put(name, value);
  }

  public void setInt(String name, int value) {
    setLong(name, value);
  }

  public void setLong(String name, long value) {
    set(name, Long.toString(value));
  }

  public void setBoolean(String name, boolean value) {
    set(name, Boolean.toString(value));
  }

  public void unset(String name) {
    values.remove(name);
  }

  public void clear() {
    values.clear();
  }

  public @Nullable String get(String name) {
    return values.get(name);
  }

  public String get(String name, String absent) {
    return values.getOrDefault(name, absent);
  }

  public int getInt(String name, int absent) {
    return Math.toIntExact(getLong(name, absent));
  }

  public boolean getBoolean(String name, boolean absent) {
    return Boolean.parseBoolean(get(name, Boolean.toString(absent)).strip());
  }

  public long getLong(String name, long absent) {
    String text = get(name, Long.toString(absent)).strip();
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "The setting " + name + " must be a whole number, not '" + text + "'", e);
    }
  }

  @Override
  public Iterator<Map.Entry<String, String>> iterator() {
    return Collections.unmodifiableMap(values).entrySet().iterator();
  }
}
