package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Rows.family;

import io.basaltdb.bench.measure.Ycsb;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** YCSB's records through the stock client. */
record StockRecords(Table table) implements Ycsb.Records {
  @Override
  public List<Ycsb.Field> read(byte[] key) throws IOException {
    return fields(table.get(new Get(key)));
  }

  @Override
  public void scan(byte[] startKey, int limit, Consumer<List<Ycsb.Field>> each) throws IOException {
    try (ResultScanner scanner =
        table.getScanner(new Scan().withStartRow(startKey).setLimit(limit))) {
      scanner.forEach(result -> each.accept(fields(result)));
    }
  }

  @Override
  public void write(byte[] key, List<Ycsb.Field> fields) throws IOException {
    Put put = new Put(key);
    fields.forEach(field -> put.addColumn(family(), field.name, field.value));
    table.put(put);
  }

  private static List<Ycsb.Field> fields(Result result) {
    List<Ycsb.Field> fields = new ArrayList<>();
    for (Cell cell : result.rawCells()) {
      fields.add(new Ycsb.Field(CellUtil.cloneQualifier(cell), CellUtil.cloneValue(cell)));
    }
    return fields;
  }
}
