package io.basaltdb.server.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LatenciesTest {
  @Test
  void aBucketEndsAtItsBound() {
    assertThat(
            LongStream.of(-1, 0, 16_000, 16_001, 32_000, 32_001, Long.MAX_VALUE)
                .mapToObj(Latencies::bucketOf))
        .containsExactly(0, 0, 0, 1, 1, 2, Latencies.BUCKETS - 1);
    assertThat(Latencies.upperBoundSeconds(1)).isEqualTo(32e-6);
  }

  @Test
  void quantilesFallInTheirBuckets() {
    Latencies earlier = Latencies.of(List.of(500L));
    Latencies fresh = earlier.plus(Latencies.of(List.of(0L, 98L, 0L, 2L))).since(earlier);
    assertThat(fresh.calls()).isEqualTo(100);
    assertThat(fresh.quantileSeconds(0.5)).isBetween(16e-6, 32e-6);
    assertThat(fresh.quantileSeconds(0.99)).isBetween(64e-6, 128e-6);
    assertThat(Latencies.NONE.quantileSeconds(0.5)).isNaN();
  }
}
