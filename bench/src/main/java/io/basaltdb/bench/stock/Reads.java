package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.key;

import io.basaltdb.bench.measure.Rows;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;

/** Gets of standard rows, which throw unless each row comes whole. */
final class Reads {
  private Reads() {}

  static void get(Table table, int row) throws IOException {
    expectWhole(table.get(new Get(key(row))));
  }

  /** One batch of {@code count} rows, chosen evenly among the first {@code rows}. */
  static void getAny(Table table, int count, int rows) throws IOException {
    List<Get> gets =
        ThreadLocalRandom.current()
            .ints(count, 0, rows)
            .mapToObj(row -> new Get(key(row)))
            .toList();
    for (Result result : table.get(gets)) {
      expectWhole(result);
    }
  }

  static void expectWhole(Result result) {
    expect(Rows.COLUMNS, result.size(), "cells");
  }
}
