package io.basaltdb.proto;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.CommonWire;
import java.util.regex.Pattern;

/**
 * A table's name. Only legal names exist: making any other is an IllegalArgumentException that
 * states the rule. Names order as their text does.
 */
public record TableName(String namespace, String qualifier) implements Comparable<TableName> {
  private static final Pattern NAMESPACE = Pattern.compile("[\\p{IsAlphabetic}\\p{Nd}_]+");
  private static final Pattern QUALIFIER =
      Pattern.compile("[\\p{IsAlphabetic}\\p{Nd}_][\\p{IsAlphabetic}\\p{Nd}_.-]*");

  public static final String DEFAULT_NAMESPACE = "default";
  public static final String SYSTEM_NAMESPACE = "hbase";
  public static final TableName META = new TableName(SYSTEM_NAMESPACE, "meta");

  public TableName {
    checkNamespace(namespace);
    if (!QUALIFIER.matcher(qualifier).matches()) {
      throw new IllegalArgumentException(
          "Illegal table name '%s': use letters, digits, '_', '-' and '.', with neither '-' nor '.' first"
              .formatted(qualifier));
    }
  }

  /** Throws IllegalArgumentException unless this is a legal name for a namespace. */
  public static void checkNamespace(String namespace) {
    if (!NAMESPACE.matcher(namespace).matches()) {
      throw new IllegalArgumentException(
          "Illegal namespace name '%s': use letters, digits and '_'".formatted(namespace));
    }
  }

  /** Reads {@code namespace:qualifier}, or a bare qualifier in the default namespace. */
  public static TableName parse(String text) {
    int colon = text.indexOf(':');
    return colon < 0
        ? new TableName(DEFAULT_NAMESPACE, text)
        : new TableName(text.substring(0, colon), text.substring(colon + 1));
  }

  public static TableName fromWire(CommonWire.TableName wire) {
    String namespace = wire.getNamespace().toStringUtf8();
    return new TableName(
        namespace.isEmpty() ? DEFAULT_NAMESPACE : namespace, wire.getQualifier().toStringUtf8());
  }

  public CommonWire.TableName toWire() {
    return CommonWire.TableName.newBuilder()
        .setNamespace(ByteString.copyFromUtf8(namespace))
        .setQualifier(ByteString.copyFromUtf8(qualifier))
        .build();
  }

  public boolean isSystem() {
    return namespace.equals(SYSTEM_NAMESPACE);
  }

  /** The text in UTF-8, as it appears in region names and in the keys of hbase:meta. */
  public ByteString bytes() {
    return ByteString.copyFromUtf8(toString());
  }

  @Override
  public int compareTo(TableName other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return namespace.equals(DEFAULT_NAMESPACE) ? qualifier : namespace + ":" + qualifier;
  }
}
