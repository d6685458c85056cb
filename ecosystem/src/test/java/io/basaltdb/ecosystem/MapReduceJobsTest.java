package io.basaltdb.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.testkit.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class MapReduceJobsTest {
  private static final String JOBS = "org.apache.hadoop.hbase.mapreduce.";

  @Test
  void rowsSurviveImportTsvExportImportAndCopyTable() throws IOException {
    Tool hbase = new Tool("mapreduce", Tables.server());
    for (String table : List.of("mr_loaded", "mr_imported", "mr_copied")) {
      Tables.create(table);
    }
    var sample = Tables.sample(0, Tables.ROWS);
    Files.write(
        hbase.file("in.tsv"),
        sample.entrySet().stream()
            .map(
                row ->
                    String.join(
                        "\t", row.getKey(), row.getValue().get("name"), row.getValue().get("n")))
            .toList());

    hbase.run(
        JOBS + "ImportTsv", "-Dimporttsv.columns=HBASE_ROW_KEY,f:name,f:n", "mr_loaded", "in.tsv");
    assertThat(Tables.read("mr_loaded")).isEqualTo(sample);

    // RowCounter fails unless it counts what it is told to expect.
    hbase.run(JOBS + "RowCounter", "mr_loaded", "--expectedCount=" + Tables.ROWS);

    hbase.run(JOBS + "Export", "mr_loaded", "exported");
    hbase.run(JOBS + "Import", "mr_imported", "exported");
    assertThat(Tables.read("mr_imported")).isEqualTo(sample);

    hbase.run(
        JOBS + "CopyTable",
        "--startrow=r0100",
        "--stoprow=r0700",
        "--new.name=mr_copied",
        "mr_loaded");
    assertThat(Tables.read("mr_copied")).isEqualTo(Tables.sample(100, 700));
  }
}
