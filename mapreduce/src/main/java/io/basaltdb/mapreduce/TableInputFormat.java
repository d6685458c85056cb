package io.basaltdb.mapreduce;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.CellUtil;
import io.basaltdb.client.Pair;
import io.basaltdb.client.Scan;
import io.basaltdb.client.TableName;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Reads one table: with the scan in {@link #SCAN}, or else with one made of the other settings
 * here.
 */
public class TableInputFormat extends TableInputFormatBase {
  public static final String INPUT_TABLE = "hbase.mapreduce.inputtable";
  public static final String SCAN = "hbase.mapreduce.scan";
  public static final String SCAN_ROW_START = SCAN + ".row.start";
  public static final String SCAN_ROW_STOP = SCAN + ".row.stop";
  public static final String SCAN_COLUMN_FAMILY = SCAN + ".column.family";
  public static final String SCAN_COLUMNS = SCAN + ".columns";
  public static final String SCAN_TIMESTAMP = SCAN + ".timestamp";
  public static final String SCAN_TIMERANGE_START = SCAN + ".timerange.start";
  public static final String SCAN_TIMERANGE_END = SCAN + ".timerange.end";
  public static final String SCAN_MAXVERSIONS = SCAN + ".maxversions";
  public static final String SCAN_CACHEBLOCKS = SCAN + ".cacheblocks";
  public static final String SCAN_CACHEDROWS = SCAN + ".cachedrows";
  public static final String SCAN_BATCHSIZE = SCAN + ".batchsize";

  @Override
  final List<Pair<TableName, Scan>> scans(Configuration conf) throws IOException {
    String table = conf.get(INPUT_TABLE);
    if (table == null) {
      throw new IOException(
          "The job has no input table. Call initTableMapperJob, or set " + INPUT_TABLE);
    }
    String scan = conf.get(SCAN);
    return List.of(
        new Pair<>(
            TableName.valueOf(table),
            scan == null
                ? createScanFromConfiguration(conf)
                : TableMapReduceUtil.convertStringToScan(scan)));
  }

  public static Scan createScanFromConfiguration(Configuration conf) throws IOException {
    Scan scan =
        new Scan()
            .withStartRow(Bytes.toBytesBinary(conf.get(SCAN_ROW_START, "")))
            .withStopRow(Bytes.toBytesBinary(conf.get(SCAN_ROW_STOP, "")))
            .setTimeRange(
                conf.getLong(SCAN_TIMERANGE_START, 0),
                conf.getLong(SCAN_TIMERANGE_END, Long.MAX_VALUE))
            .readVersions(conf.getInt(SCAN_MAXVERSIONS, 1))
            .setCacheBlocks(conf.getBoolean(SCAN_CACHEBLOCKS, false))
            .setCaching(conf.getInt(SCAN_CACHEDROWS, -1))
            .setBatch(conf.getInt(SCAN_BATCHSIZE, -1));
    if (conf.get(SCAN_TIMESTAMP) != null) {
      scan.setTimestamp(conf.getLong(SCAN_TIMESTAMP, 0));
    }
    addColumns(
        scan,
        Arrays.stream(conf.get(SCAN_COLUMNS, "").split(" "))
            .filter(column -> !column.isEmpty())
            .map(Bytes::toBytesBinary)
            .toArray(byte[][]::new));
    conf.getTrimmedStringCollection(SCAN_COLUMN_FAMILY)
        .forEach(family -> scan.addFamily(Bytes.toBytes(family)));
    return scan;
  }

  /** Adds each {@code family} or {@code family:qualifier}. */
  public static void addColumns(Scan scan, byte[][] columns) {
    for (byte[] column : columns) {
      byte[][] parts = CellUtil.parseColumn(column);
      if (parts.length == 1) {
        scan.addFamily(parts[0]);
      } else {
        scan.addColumn(parts[0], parts[1]);
      }
    }
  }
}
