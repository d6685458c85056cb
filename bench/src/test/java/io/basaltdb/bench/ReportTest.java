package io.basaltdb.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltdb.bench.measure.Outcome.Cost;
import io.basaltdb.bench.measure.Outcome.Failure;
import io.basaltdb.bench.measure.Outcome.Size;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final Cost HBASE_GET = new Cost("point/get", 20_000, 3000, 40, 30);

  @Test
  void aRowHasBothFiguresAndTheirRatio() {
    var report =
        new Report(List.of(HBASE_GET), List.of(new Cost("point/get", 61_234, 900, 9.876, 20)));
    assertThat(report.markdown())
        .contains(
            "| point/get | 20,000 → 61,200 | 3.06 | 3,000 → 900 | 40 → 9.88 | 0.25 | 30 → 20 |");
    assertThat(report.misses()).isEmpty();
  }

  @Test
  void eachGroupIsHeldToItsOwnTargets() {
    var report =
        new Report(
            List.of(
                HBASE_GET,
                new Cost("filter/row", 100, 1, 100, 1),
                new Cost("scan/limit", 100, 1, 100, 1)),
            List.of(
                new Cost("point/get", 29_000, 1, 24, 1),
                new Cost("client/get", 58_000, 1, 1, 18),
                new Cost("filter/row", 50, 1, 100, 1),
                new Cost("scan/limit", 200, 1, 110, 1),
                new Size("overwrite/live", 1000),
                new Size("overwrite/size-after", 2100),
                new Cost("overwrite/get-before", 160, 1, 1, 1),
                new Cost("overwrite/get-after", 100, 1, 1, 1)));
    assertThat(report.misses())
        .containsExactly(
            "point/get: 1.45 times HBase's calls a second; the target is at least 1.5",
            "point/get: 0.60 times HBase's server CPU; the target is at most 0.5",
            "client/get: 2.90 times HBase's calls a second; the target is at least 3",
            "client/get: 0.60 times the stock client's CPU; the target is at most 0.5",
            "scan/limit: 1.10 times HBase's server CPU; the target is at most 1",
            "overwrite/size-after: 2.10 times the live size; the target is at most 2",
            "overwrite/get-after: 1.60 times a Get's time before; the target is at most 1.5");
    assertThat(report.hasFailures()).isFalse();
  }

  @Test
  void aFailedLineIsListedAndHasNoFigures() {
    var report = new Report(List.of(HBASE_GET), List.of(new Failure("point/get", "no cells")));
    assertThat(report.hasFailures()).isTrue();
    assertThat(report.markdown())
        .contains("- point/get failed on Basalt: no cells")
        .doesNotContain("|");
  }
}
