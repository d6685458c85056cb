package io.basaltdb.mapreduce;

import io.basaltdb.client.Scan;
import io.basaltdb.client.TableName;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputSplit;

/** The part of a scan that one mapper reads. It lay within one region when the job started. */
public final class TableSplit extends InputSplit implements Writable {
  private TableName table = TableName.META_TABLE_NAME;
  private Scan scan = new Scan();
  private String host = "";
  private long lengthBytes;

  /** For Hadoop, which then calls {@link #readFields}. */
  public TableSplit() {}

  TableSplit(TableName table, Scan scan, String host, long lengthBytes) {
    this.table = table;
    this.scan = scan;
    this.host = host;
    this.lengthBytes = lengthBytes;
  }

  public TableName getTable() {
    return table;
  }

  public byte[] getTableName() {
    return table.getName();
  }

  public Scan getScan() {
    return scan;
  }

  public byte[] getStartRow() {
    return scan.getStartRow();
  }

  public byte[] getEndRow() {
    return scan.getStopRow();
  }

  public String getRegionLocation() {
    return host;
  }

  @Override
  public long getLength() {
    return lengthBytes;
  }

  @Override
  public String[] getLocations() {
    return host.isEmpty() ? new String[0] : new String[] {host};
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeUTF(table.toString());
    WritableUtils.writeString(out, TableMapReduceUtil.convertScanToString(scan));
    out.writeUTF(host);
    out.writeLong(lengthBytes);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    table = TableName.valueOf(in.readUTF());
    scan = TableMapReduceUtil.convertStringToScan(WritableUtils.readString(in));
    host = in.readUTF();
    lengthBytes = in.readLong();
  }

  @Override
  public String toString() {
    return scan + " of " + table + " on " + host;
  }
}
