package io.basaltdb.client;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.FamilySchema;
import io.basaltdb.proto.wire.CommonWire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a column family. Those with no method of their own are reached by name. */
public final class HColumnDescriptor {
  private FamilySchema schema;

  public HColumnDescriptor(String name) {
    this(Bytes.toBytes(name));
  }

  public HColumnDescriptor(byte[] name) {
    this(FamilySchema.of(ByteString.copyFrom(name)));
  }

  public HColumnDescriptor(HColumnDescriptor other) {
    this(other.schema);
  }

  /** The settings of another family under a new name. */
  public HColumnDescriptor(byte[] name, HColumnDescriptor other) {
    this(
        FamilySchema.fromWire(
            other.toWire().toBuilder().setName(ByteString.copyFrom(name)).build()));
  }

  HColumnDescriptor(FamilySchema schema) {
    this.schema = schema;
  }

  CommonWire.ColumnFamilySchema toWire() {
    return schema.toWire();
  }

  public byte[] getName() {
    return schema.name().toByteArray();
  }

  public String getNameAsString() {
    return schema.name().toStringUtf8();
  }

  /** Sets an attribute such as VERSIONS, or with null removes it. */
  public HColumnDescriptor setValue(String attribute, @Nullable String value) {
    schema = schema.with(attribute, value);
    return this;
  }

  public @Nullable String getValue(String attribute) {
    return schema.attribute(attribute);
  }

  public Map<String, String> getValues() {
    return schema.attributes();
  }

  public HColumnDescriptor setConfiguration(String key, @Nullable String value) {
    schema = schema.withConfiguration(key, value);
    return this;
  }

  public Map<String, String> getConfiguration() {
    return schema.configuration();
  }

  private HColumnDescriptor set(String attribute, Object value) {
    return setValue(attribute, value.toString());
  }

  public HColumnDescriptor setMaxVersions(int versions) {
    return set("VERSIONS", versions);
  }

  public int getMaxVersions() {
    return schema.maxVersions();
  }

  /** Keeps this many versions even past the time to live. */
  public HColumnDescriptor setMinVersions(int versions) {
    return set("MIN_VERSIONS", versions);
  }

  public int getMinVersions() {
    return schema.minVersions();
  }

  public HColumnDescriptor setVersions(int min, int max) {
    return setMaxVersions(max).setMinVersions(min);
  }

  public HColumnDescriptor setTimeToLive(int seconds) {
    return set("TTL", seconds);
  }

  public int getTimeToLive() {
    return schema.ttlSeconds();
  }

  public HColumnDescriptor setKeepDeletedCells(KeepDeletedCells keep) {
    return set("KEEP_DELETED_CELLS", keep);
  }

  public HColumnDescriptor setKeepDeletedCells(boolean keep) {
    return setKeepDeletedCells(keep ? KeepDeletedCells.TRUE : KeepDeletedCells.FALSE);
  }

  public KeepDeletedCells getKeepDeletedCells() {
    return KeepDeletedCells.valueOf(schema.keepDeletedCells().name());
  }

  public HColumnDescriptor setNewVersionBehavior(boolean on) {
    return set("NEW_VERSION_BEHAVIOR", on);
  }

  public boolean isNewVersionBehavior() {
    return schema.newVersionBehavior();
  }

  public HColumnDescriptor setCompressionType(Compression.Algorithm algorithm) {
    return set("COMPRESSION", algorithm);
  }

  public Compression.Algorithm getCompressionType() {
    return Compression.Algorithm.valueOf(schema.compression());
  }

  public HColumnDescriptor setBloomFilterType(BloomType type) {
    return set("BLOOMFILTER", type);
  }

  public BloomType getBloomFilterType() {
    return BloomType.valueOf(schema.bloomFilter());
  }

  public HColumnDescriptor setBlocksize(int bytes) {
    return set("BLOCKSIZE", bytes);
  }

  public int getBlocksize() {
    return schema.blockSize();
  }

  public HColumnDescriptor setBlockCacheEnabled(boolean on) {
    return set("BLOCKCACHE", on);
  }

  public boolean isBlockCacheEnabled() {
    return schema.blockCache();
  }

  public HColumnDescriptor setInMemory(boolean on) {
    return set("IN_MEMORY", on);
  }

  public boolean isInMemory() {
    return Boolean.parseBoolean(getValue("IN_MEMORY"));
  }

  public HColumnDescriptor setScope(int replicationScope) {
    return set("REPLICATION_SCOPE", replicationScope);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HColumnDescriptor family && schema.equals(family.schema);
  }

  @Override
  public int hashCode() {
    return schema.hashCode();
  }

  @Override
  public String toString() {
    return schema.toString();
  }
}
