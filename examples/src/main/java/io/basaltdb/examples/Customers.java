package io.basaltdb.examples;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.Configuration;
import io.basaltdb.client.Delete;
import io.basaltdb.client.Get;
import io.basaltdb.client.HBaseAdmin;
import io.basaltdb.client.HBaseConfiguration;
import io.basaltdb.client.HColumnDescriptor;
import io.basaltdb.client.HTable;
import io.basaltdb.client.HTableDescriptor;
import io.basaltdb.client.KeyValue;
import io.basaltdb.client.Put;
import io.basaltdb.client.Result;
import io.basaltdb.client.ResultScanner;
import io.basaltdb.client.Scan;
import io.basaltdb.client.filter.CompareFilter;
import io.basaltdb.client.filter.SingleColumnValueFilter;
import java.io.IOException;

/** Creates a table, then writes, reads, scans and deletes, in the classic spelling. */
public final class Customers {
  private static final byte[] ADDRESS = Bytes.toBytes("address");
  private static final byte[] ORDERS = Bytes.toBytes("orders");
  private static final byte[] CITY = Bytes.toBytes("city");
  private static final byte[] ITEM = Bytes.toBytes("item");

  private Customers() {}

  public static void main(String[] args) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    try (HBaseAdmin admin = new HBaseAdmin(conf)) {
      if (!admin.tableExists("customers")) {
        HTableDescriptor descriptor = new HTableDescriptor("customers");
        descriptor.addFamily(new HColumnDescriptor(ADDRESS));
        descriptor.addFamily(new HColumnDescriptor(ORDERS).setMaxVersions(10));
        admin.createTable(descriptor);
      }
    }

    try (HTable table = new HTable(conf, "customers")) {
      table.put(new Put(Bytes.toBytes("c1")).add(ADDRESS, CITY, Bytes.toBytes("Oslo")));
      table.put(new Put(Bytes.toBytes("c2")).add(ADDRESS, CITY, Bytes.toBytes("Lima")));
      table.put(new Put(Bytes.toBytes("c3")).add(ADDRESS, CITY, Bytes.toBytes("Oslo")));
      table.put(new Put(Bytes.toBytes("c1")).add(ORDERS, ITEM, 1000, Bytes.toBytes("kettle")));
      table.put(new Put(Bytes.toBytes("c1")).add(ORDERS, ITEM, 2000, Bytes.toBytes("teapot")));

      Result result = table.get(new Get(Bytes.toBytes("c1")).setMaxVersions());
      System.out.println("c1 lives in " + Bytes.toString(result.getValue(ADDRESS, CITY)));
      for (KeyValue order : result.getColumn(ORDERS, ITEM)) {
        System.out.println(
            "ordered " + Bytes.toString(order.getValue()) + " at " + order.getTimestamp());
      }

      Scan scan = new Scan().addFamily(ADDRESS);
      scan.setFilter(
          new SingleColumnValueFilter(
              ADDRESS, CITY, CompareFilter.CompareOp.EQUAL, Bytes.toBytes("Oslo")));
      try (ResultScanner scanner = table.getScanner(scan)) {
        for (Result row : scanner) {
          System.out.println("in Oslo: " + Bytes.toString(row.getRow()));
        }
      }

      table.delete(new Delete(Bytes.toBytes("c1")).deleteFamily(ORDERS));
      System.out.println(
          "orders left: " + table.get(new Get(Bytes.toBytes("c1")).addFamily(ORDERS)).size());
    }
  }
}
