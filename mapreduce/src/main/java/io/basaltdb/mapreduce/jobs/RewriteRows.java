package io.basaltdb.mapreduce.jobs;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.CellUtil;
import io.basaltdb.client.Delete;
import io.basaltdb.client.Durability;
import io.basaltdb.client.KeyValue;
import io.basaltdb.client.Mutation;
import io.basaltdb.client.Put;
import io.basaltdb.client.Result;
import io.basaltdb.mapreduce.ImmutableBytesWritable;
import io.basaltdb.mapreduce.TableMapper;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** Writes the cells of each Result back as they were: values with their timestamps, and markers. */
final class RewriteRows extends TableMapper<ImmutableBytesWritable, Mutation> {
  /** A list of {@code old:new} family names. */
  static final String RENAMES = "HBASE_IMPORTER_RENAME_CFS";

  static final String DURABILITY = "import.wal.durability";

  static Map<byte[], byte[]> renames(Configuration conf) {
    Map<byte[], byte[]> renames = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (String pair : conf.getTrimmedStringCollection(RENAMES)) {
      byte[][] names = CellUtil.parseColumn(Bytes.toBytes(pair));
      renames.put(names[0], names[names.length - 1]);
    }
    return renames;
  }

  static Durability durability(Configuration conf) {
    return Durability.valueOf(conf.get(DURABILITY, "USE_DEFAULT").toUpperCase(Locale.ROOT));
  }

  @Override
  public void run(Context task) throws IOException, InterruptedException {
    Map<byte[], byte[]> renames = renames(task.getConfiguration());
    Durability durability = durability(task.getConfiguration());
    RowTally tally = new RowTally(task);
    while (task.nextKeyValue()) {
      Result result = task.getCurrentValue();
      tally.add(result);
      byte[] row = task.getCurrentKey().copyBytes();
      Put put = new Put(row).setDurability(durability);
      for (KeyValue read : result.raw()) {
        byte[] family = renames.isEmpty() ? null : renames.get(read.getFamily());
        KeyValue cell =
            family == null
                ? read
                : new KeyValue(
                    row,
                    family,
                    read.getQualifier(),
                    read.getTimestamp(),
                    read.getType(),
                    read.getValue());
        if (cell.isDelete()) {
          // One each: within a Delete, HBase lets a family marker replace those before it.
          task.write(task.getCurrentKey(), new Delete(row).add(cell).setDurability(durability));
        } else {
          put.add(cell);
        }
      }
      if (!put.isEmpty()) {
        task.write(task.getCurrentKey(), put);
      }
    }
  }
}
