package io.basaltdb.examples;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.CheckAndMutate;
import io.basaltdb.client.Connection;
import io.basaltdb.client.ConnectionFactory;
import io.basaltdb.client.HColumnDescriptor;
import io.basaltdb.client.HTableDescriptor;
import io.basaltdb.client.Put;
import io.basaltdb.client.Table;
import io.basaltdb.client.TableName;
import java.io.IOException;
import java.util.List;

/** Sells seats with conditions, so that none is sold twice, and counts the sales. */
public final class Tickets {
  private static final byte[] SALE = Bytes.toBytes("sale");
  private static final byte[] BUYER = Bytes.toBytes("buyer");

  private Tickets() {}

  public static void main(String[] args) throws IOException {
    TableName name = TableName.valueOf("tickets");
    try (Connection connection = ConnectionFactory.createConnection();
        Table table = connection.getTable(name)) {
      if (!connection.getAdmin().tableExists(name)) {
        connection
            .getAdmin()
            .createTable(new HTableDescriptor(name).addFamily(new HColumnDescriptor(SALE)));
      }
      byte[] seat = Bytes.toBytes("seat-12a");
      for (String buyer : List.of("first", "second")) {
        Put claim = new Put(seat).addColumn(SALE, BUYER, Bytes.toBytes(buyer));
        if (table
            .checkAndMutate(CheckAndMutate.newBuilder(seat).ifNotExists(SALE, BUYER).build(claim))
            .isSuccess()) {
          long sold =
              table.incrementColumnValue(Bytes.toBytes("totals"), SALE, Bytes.toBytes("sold"), 1);
          System.out.println(buyer + " got the seat; " + sold + " sold");
        } else {
          System.out.println(buyer + " came too late");
        }
      }
    }
  }
}
