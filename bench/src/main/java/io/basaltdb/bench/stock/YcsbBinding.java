package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.check;
import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.basaltdb.bench.measure.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;

/**
 * Lets YCSB's workloads call the stock client. They ignore a bad {@link Status}, so every error,
 * missing row and missing field throws instead. Threads: one.
 */
final class YcsbBinding extends DB {
  private final Table table;

  YcsbBinding(Table table) {
    this.table = table;
  }

  @Override
  public Status read(
      String tableName,
      String key,
      @Nullable Set<String> fields,
      Map<String, ByteIterator> record) {
    Get get = new Get(toBytes(key));
    if (fields != null) {
      fields.forEach(field -> get.addColumn(family(), toBytes(field)));
    }
    return call(() -> record.putAll(decode(table.get(get), fields)));
  }

  @Override
  public Status scan(
      String tableName,
      String startKey,
      int count,
      @Nullable Set<String> fields,
      Vector<HashMap<String, ByteIterator>> records) {
    Scan scan = new Scan().withStartRow(toBytes(startKey)).setLimit(count);
    if (fields != null) {
      fields.forEach(field -> scan.addColumn(family(), toBytes(field)));
    }
    List<HashMap<String, ByteIterator>> found = records;
    return call(
        () -> {
          try (ResultScanner scanner = table.getScanner(scan)) {
            scanner.forEach(result -> found.add(decode(result, fields)));
          }
          check(!found.isEmpty() && found.size() <= count, "the start row and at most the limit");
        });
  }

  @Override
  public Status update(String tableName, String key, Map<String, ByteIterator> values) {
    Put put = new Put(toBytes(key));
    values.forEach((field, bytes) -> put.addColumn(family(), toBytes(field), bytes.toArray()));
    return call(() -> table.put(put));
  }

  @Override
  public Status insert(String tableName, String key, Map<String, ByteIterator> values) {
    return update(tableName, key, values);
  }

  @Override
  public Status delete(String tableName, String key) {
    return call(() -> table.delete(new Delete(toBytes(key))));
  }

  private static HashMap<String, ByteIterator> decode(Result result, @Nullable Set<String> fields) {
    expect(fields == null ? Rows.COLUMNS : fields.size(), result.size(), "fields");
    HashMap<String, ByteIterator> record = new HashMap<>();
    for (Cell cell : result.rawCells()) {
      record.put(
          Bytes.toString(
              cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength()),
          new ByteArrayByteIterator(
              cell.getValueArray(), cell.getValueOffset(), cell.getValueLength()));
    }
    return record;
  }

  private interface Request {
    void send() throws IOException;
  }

  private static Status call(Request request) {
    try {
      request.send();
      return Status.OK;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
