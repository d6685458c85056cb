package io.basaltdb.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowAssemblerTest {
  /** Plays a server that cuts rows anywhere and loses its scanner at any moment. */
  @Test
  void handsOutEveryCellOnceHoweverRowsAreCutAndScannersLost() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<List<KeyValue>> table =
          IntStream.range(0, 6)
              .mapToObj(
                  row ->
                      IntStream.range(0, 1 + random.nextInt(7))
                          .mapToObj(
                              column ->
                                  new KeyValue(
                                      new byte[] {(byte) row},
                                      Bytes.toBytes("f"),
                                      Bytes.toBytes(column),
                                      null))
                          .toList())
              .toList();
      Scan scan =
          new Scan()
              .setBatch(random.nextInt(4))
              .setAllowPartialResults(random.nextBoolean())
              .setLimit(1 + random.nextInt(8));
      RowAssembler assembler = new RowAssembler(scan);
      List<Result> out = new ArrayList<>();
      int row = 0;
      int cell = 0;
      while (row < table.size()) {
        List<KeyValue> cells = table.get(row);
        int end = cell + 1 + random.nextInt(cells.size() - cell);
        assembler.add(
            Result.create(cells.subList(cell, end), end < cells.size() || random.nextBoolean()),
            out);
        cell = end % cells.size();
        row += cell == 0 ? 1 : 0;
        if (random.nextInt(4) == 0) {
          assembler.restart();
          row =
              out.isEmpty()
                  ? 0
                  : out.get(out.size() - 1).getRow()[0] + (assembler.isInMidRow() ? 0 : 1);
          cell = 0;
        }
      }
      assembler.endRow(out);

      List<List<KeyValue>> wanted = table.stream().limit(scan.getLimit()).toList();
      assertThat(out.stream().flatMap(result -> result.list().stream()))
          .as("seed " + seed)
          .isEqualTo(wanted.stream().flatMap(List::stream).toList());
      if (!scan.getAllowPartialResults()) {
        int batch = scan.getBatch() > 0 ? scan.getBatch() : 100;
        assertThat(out)
            .as("seed " + seed)
            .hasSize(wanted.stream().mapToInt(cells -> (cells.size() + batch - 1) / batch).sum());
      }
    }
  }
}
