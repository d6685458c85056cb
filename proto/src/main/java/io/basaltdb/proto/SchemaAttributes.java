package io.basaltdb.proto;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.CommonWire.BytesBytesPair;
import io.basaltdb.proto.wire.CommonWire.NameStringPair;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The attributes and configuration of a table or family. Immutable. Attributes are kept as bytes,
 * known or not, because clients change a schema by reading it and writing it back.
 */
record SchemaAttributes(
    SortedMap<ByteString, ByteString> values, SortedMap<String, String> configuration) {

  static final SchemaAttributes NONE = fromWire(List.of(), List.of());

  static SchemaAttributes fromWire(List<BytesBytesPair> pairs, List<NameStringPair> settings) {
    SortedMap<ByteString, ByteString> values =
        new TreeMap<>(ByteString.unsignedLexicographicalComparator());
    pairs.forEach(pair -> values.put(pair.getFirst(), pair.getSecond()));
    SortedMap<String, String> configuration = new TreeMap<>();
    settings.forEach(pair -> configuration.put(pair.getName(), pair.getValue()));
    return new SchemaAttributes(values, Collections.unmodifiableSortedMap(configuration));
  }

  void toWire(Consumer<BytesBytesPair> pairs, Consumer<NameStringPair> settings) {
    values.forEach(
        (key, value) ->
            pairs.accept(BytesBytesPair.newBuilder().setFirst(key).setSecond(value).build()));
    configuration.forEach(
        (key, value) ->
            settings.accept(NameStringPair.newBuilder().setName(key).setValue(value).build()));
  }

  /** A null value removes the attribute. */
  SchemaAttributes with(String key, @Nullable String value) {
    SortedMap<ByteString, ByteString> changed = new TreeMap<>(values);
    changed.compute(
        ByteString.copyFromUtf8(key),
        (unused, old) -> value == null ? null : ByteString.copyFromUtf8(value));
    return new SchemaAttributes(changed, configuration);
  }

  /** A null value removes the setting. */
  SchemaAttributes withConfiguration(String key, @Nullable String value) {
    SortedMap<String, String> changed = new TreeMap<>(configuration);
    changed.compute(key, (unused, old) -> value);
    return new SchemaAttributes(values, Collections.unmodifiableSortedMap(changed));
  }

  SortedMap<String, String> asText() {
    SortedMap<String, String> text = new TreeMap<>();
    values.forEach((key, value) -> text.put(key.toStringUtf8(), value.toStringUtf8()));
    return Collections.unmodifiableSortedMap(text);
  }

  @Nullable String text(String key) {
    ByteString value = values.get(ByteString.copyFromUtf8(key));
    return value == null ? null : value.toStringUtf8();
  }

  String word(String key, String absent) {
    String text = text(key);
    return text == null ? absent : text.toUpperCase(Locale.ROOT);
  }

  boolean flag(String key, boolean absent) {
    String text = text(key);
    return text == null ? absent : Boolean.parseBoolean(text);
  }

  int number(String key, int absent) {
    String text = text(key);
    try {
      return text == null ? absent : Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "%s must be a whole number below 2^31, not '%s'".formatted(key, text), e);
    }
  }

  <E extends Enum<E>> E choice(String key, E absent) {
    Class<E> type = absent.getDeclaringClass();
    try {
      return Enum.valueOf(type, word(key, absent.name()));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s must be one of %s, not '%s'"
              .formatted(key, Arrays.toString(type.getEnumConstants()), text(key)),
          e);
    }
  }
}
