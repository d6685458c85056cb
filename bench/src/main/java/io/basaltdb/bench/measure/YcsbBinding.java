package io.basaltdb.bench.measure;

import static io.basaltdb.bench.measure.Line.check;
import static io.basaltdb.bench.measure.Line.expect;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;

/**
 * Lets YCSB's workloads call either client, always for whole records. They ignore a bad {@link
 * Status}, so every error, missing row and missing field throws instead. Threads: one.
 */
final class YcsbBinding extends DB {
  private final Ycsb.Records records;

  YcsbBinding(Ycsb.Records records) {
    this.records = records;
  }

  @Override
  public Status read(
      String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> record) {
    return call(() -> record.putAll(decode(records.read(key.getBytes(UTF_8)))));
  }

  @Override
  @SuppressWarnings("NonApiType") // YCSB declares these types.
  public Status scan(
      String table,
      String startKey,
      int count,
      @Nullable Set<String> fields,
      Vector<HashMap<String, ByteIterator>> result) {
    List<HashMap<String, ByteIterator>> found = result;
    return call(
        () -> {
          records.scan(
              startKey.getBytes(UTF_8), count, record -> found.add(new HashMap<>(decode(record))));
          check(!found.isEmpty() && found.size() <= count, "the start row and at most the limit");
        });
  }

  @Override
  public Status update(String table, String key, Map<String, ByteIterator> values) {
    List<Ycsb.Field> fields = new ArrayList<>();
    values.forEach(
        (name, bytes) -> fields.add(new Ycsb.Field(name.getBytes(UTF_8), bytes.toArray())));
    return call(() -> records.write(key.getBytes(UTF_8), fields));
  }

  @Override
  public Status insert(String table, String key, Map<String, ByteIterator> values) {
    return update(table, key, values);
  }

  @Override
  public Status delete(String table, String key) {
    throw new UnsupportedOperationException("No core workload deletes");
  }

  private static Map<String, ByteIterator> decode(List<Ycsb.Field> fields) {
    expect(Rows.COLUMNS, fields.size(), "fields");
    Map<String, ByteIterator> record = new HashMap<>();
    for (Ycsb.Field field : fields) {
      record.put(new String(field.name, UTF_8), new ByteArrayByteIterator(field.value));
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
