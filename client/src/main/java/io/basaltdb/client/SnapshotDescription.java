package io.basaltdb.client;

/** A snapshot, the table that it was taken of, and when, in milliseconds. */
public record SnapshotDescription(String name, TableName tableName, long creationTime) {
  public String getName() {
    return name;
  }

  public TableName getTableName() {
    return tableName;
  }

  public long getCreationTime() {
    return creationTime;
  }
}
