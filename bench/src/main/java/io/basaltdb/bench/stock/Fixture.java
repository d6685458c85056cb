package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static io.basaltdb.bench.measure.Rows.value;

import io.basaltdb.bench.measure.Rows;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;

/** A table that lines share. It is created, filled and flushed when the first of them needs it. */
record Fixture(String name, List<ColumnFamilyDescriptor> families, Filler filler) {
  /** How many rows a feature's table has. */
  static final int ROWS = 10_000;

  /** Standard rows, never written again. */
  static final Fixture PLAIN = standard("plain", UnaryOperator.identity());

  interface Filler {
    void fill(BufferedMutator mutator) throws IOException;
  }

  static Fixture of(
      String name, UnaryOperator<ColumnFamilyDescriptorBuilder> settings, Filler filler) {
    var described = settings.apply(ColumnFamilyDescriptorBuilder.newBuilder(family())).build();
    return new Fixture(name, List.of(described), filler);
  }

  static Fixture empty(String name) {
    return of(name, UnaryOperator.identity(), mutator -> {});
  }

  static Fixture standard(String name, UnaryOperator<ColumnFamilyDescriptorBuilder> settings) {
    return of(name, settings, eachRow(row -> List.of(standardRow(row, 0))));
  }

  static Filler eachRow(IntFunction<List<? extends Mutation>> mutations) {
    return mutator -> {
      for (int row = 0; row < ROWS; row++) {
        mutator.mutate(mutations.apply(row));
      }
    };
  }

  static Put standardRow(int row, int generation) {
    Put put = new Put(key(row));
    for (int column = 0; column < Rows.COLUMNS; column++) {
      put.addColumn(family(), qualifier(column), value(row, column, generation));
    }
    return put;
  }

  /** Returns a Put of a new value to one column of a standard row. */
  static Put oneColumn(int row) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    int column = random.nextInt(Rows.COLUMNS);
    return new Put(key(row))
        .addColumn(family(), qualifier(column), value(row, column, 1 + random.nextInt(1000)));
  }
}
