package io.basaltdb.mapreduce;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.Connection;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Partitioner;

/** Sends the row keys of one region of the output table to one reducer. */
public class HRegionPartitioner<KEY, VALUE> extends Partitioner<ImmutableBytesWritable, VALUE>
    implements Configurable {
  private static final String START_KEYS = "basalt.mapreduce.partition.keys";

  private Configuration conf = new Configuration(false);
  private byte[][] startKeys = {};

  /**
   * Fixes the boundaries for the whole job, so that mappers agree even if a region splits
   * meanwhile.
   */
  static int recordRegions(Configuration conf) throws IOException {
    try (Connection connection = TableOutputFormatBase.connect(conf)) {
      byte[][] keys = connection.getRegionLocator(TableOutputFormat.table(conf)).getStartKeys();
      conf.set(
          START_KEYS,
          Arrays.stream(keys).map(key -> "x" + Bytes.toHex(key)).collect(Collectors.joining(",")));
      return keys.length;
    }
  }

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    startKeys =
        conf.getStringCollection(START_KEYS).stream()
            .map(key -> Bytes.fromHex(key.substring(1)))
            .toArray(byte[][]::new);
    if (startKeys.length == 0) {
      throw new IllegalStateException(
          "Name HRegionPartitioner in initTableReducerJob, which looks up the regions");
    }
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int getPartition(ImmutableBytesWritable row, VALUE value, int reducers) {
    int found = Arrays.binarySearch(startKeys, row.copyBytes(), Bytes.BYTES_COMPARATOR);
    return (found >= 0 ? found : -found - 2) % reducers;
  }
}
