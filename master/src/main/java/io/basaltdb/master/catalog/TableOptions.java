package io.basaltdb.master.catalog;

import io.basaltdb.proto.TableSchema;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The settings of a table that the master itself acts on. */
public record TableOptions(TableSchema schema) {
  private static final String POLICY_PACKAGE = "org.apache.hadoop.hbase.regionserver.";
  private static final String NEVER = POLICY_PACKAGE + "DisabledRegionSplitPolicy";
  private static final String CONSTANT = POLICY_PACKAGE + "ConstantSizeRegionSplitPolicy";
  private static final String STEPPING = POLICY_PACKAGE + "SteppingSplitPolicy";

  /** The policies that say only when to split. The others say where, which Basalt would ignore. */
  public static final Set<String> SPLIT_POLICIES =
      Set.of(
          NEVER,
          CONSTANT,
          STEPPING,
          POLICY_PACKAGE + "IncreasingToUpperBoundRegionSplitPolicy",
          POLICY_PACKAGE + "BusyRegionSplitPolicy");

  public boolean splitsAllowed() {
    return enabled("SPLIT_ENABLED");
  }

  public boolean mergesAllowed() {
    return enabled("MERGE_ENABLED");
  }

  public boolean splitsByItself() {
    return splitsAllowed() && !splitPolicy().equals(NEVER);
  }

  public boolean splitsOnlyAtFullSize() {
    return splitPolicy().equals(CONSTANT);
  }

  public String splitPolicy() {
    return setting("SPLIT_POLICY", "hbase.regionserver.region.split.policy").orElse(STEPPING);
  }

  /** A value that is no number is a NumberFormatException; the schema checks keep those out. */
  public Optional<Long> maxRegionBytes() {
    return setting("MAX_FILESIZE", "hbase.hregion.max.filesize")
        .map(Long::parseLong)
        .filter(bytes -> bytes >= 0);
  }

  /** Clients put a table's copy of a site setting among its attributes or in its configuration. */
  private Optional<String> setting(String attribute, String siteKey) {
    return Optional.ofNullable(schema.attribute(attribute))
        .or(() -> Optional.ofNullable(schema.attribute(siteKey)))
        .or(() -> Optional.ofNullable(schema.configuration().get(siteKey)));
  }

  private boolean enabled(String attribute) {
    return Boolean.parseBoolean(Objects.requireNonNullElse(schema.attribute(attribute), "true"));
  }
}
