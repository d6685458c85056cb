package io.basaltdb.mapreduce;

import io.basaltdb.client.Pair;
import io.basaltdb.client.Scan;
import io.basaltdb.client.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Reads several scans, each of which names its table in {@link Scan#SCAN_ATTRIBUTES_TABLE_NAME}.
 */
public class MultiTableInputFormat extends TableInputFormatBase {
  public static final String SCANS = "hbase.mapreduce.scans";

  @Override
  final List<Pair<TableName, Scan>> scans(Configuration conf) throws IOException {
    List<Pair<TableName, Scan>> scans = new ArrayList<>();
    for (String text : conf.getStringCollection(SCANS)) {
      Scan scan = TableMapReduceUtil.convertStringToScan(text);
      byte[] table = scan.getAttribute(Scan.SCAN_ATTRIBUTES_TABLE_NAME);
      if (table == null) {
        throw new IOException(
            "Scan number "
                + (scans.size() + 1)
                + " names no table. Set its attribute Scan.SCAN_ATTRIBUTES_TABLE_NAME.");
      }
      scans.add(new Pair<>(TableName.valueOf(table), scan));
    }
    if (scans.isEmpty()) {
      throw new IOException("The job has no scans. Call initTableMapperJob, or set " + SCANS);
    }
    return scans;
  }
}
