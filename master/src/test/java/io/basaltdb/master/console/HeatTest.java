package io.basaltdb.master.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.TableName;
import io.basaltdb.server.wire.ClusterWire.Activity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeatTest {
  private static final TableName TABLE = TableName.parse("t");
  private static final Frame.Series READS = new Frame.Series(TABLE, Frame.Kind.READS);

  private final Random random = new Random(1);

  @Test
  void thinningKeepsHotRowsAndTheSumsOfRanges() {
    List<ByteString> rows = sample(5000);
    rows.addAll(Collections.nCopies(1000, key(777)));
    KeySketch full = KeySketch.ofSample(rows, 60_000);
    KeySketch thin = full.thinned(100, random);
    KeyBands bands = new KeyBands(List.of(ByteString.EMPTY, key(10_000), key(50_000)));
    assertThat(thin.points()).hasSizeBetween(80, 101);
    assertThat(thin.calls()).isCloseTo(60_000, within(1e-6));
    assertThat(bands.spread(thin)).containsExactly(bands.spread(full), within(600.0));
    assertThat(thin.hottest(5))
        .isEqualTo(full.hottest(5))
        .extracting(KeySketch.Point::row)
        .containsExactly(key(777));
  }

  @Test
  void anEvenLoadNamesNoRowAndFillsBandsEvenly() {
    assertThat(KeySketch.ofSample(sample(20), 1_000_000).hottest(5)).isEmpty();
    KeySketch even = KeySketch.ofSample(sample(20_000), 20_000);
    double[] spread = bandsOf(even, List.of()).spread(even);
    assertThat(bandsOf(even, List.of(key(50_000))).spread(even)).doesNotContain(0.0);
    assertThat(spread).hasSize(50).containsOnly(new double[] {400}, within(100.0));
  }

  @Test
  void bandsFollowKeysAndRegionsButNotLoad() {
    List<ByteString> rows = sample(1000);
    IntStream.range(0, 9000).forEach(i -> rows.add(key(42_000 + i % 1000)));
    KeySketch skewed = KeySketch.ofSample(rows, 10_000);
    KeyBands bands = bandsOf(skewed, List.of(ByteString.EMPTY, key(12_345)));
    assertThat(bands.starts()).contains(key(12_345)).hasSizeBetween(40, 64);
    assertThat(Arrays.stream(bands.spread(skewed)).max().orElseThrow()).isGreaterThan(9000);
  }

  @Test
  void anyKeysGiveRisingBandsWithinTheLimit() {
    for (int round = 0; round < 100; round++) {
      List<ByteString> starts =
          KeySketch.ofSample(binaryKeys(), 1).points().stream().map(KeySketch.Point::row).toList();
      KeySketch sketch = KeySketch.ofSample(binaryKeys(), 1000);
      KeyBands bands = bandsOf(sketch, starts);
      assertThat(bands.starts())
          .isSortedAccordingTo(KeySketch.KEY_ORDER)
          .doesNotHaveDuplicates()
          .hasSizeBetween(1, 64);
      assertThat(Arrays.stream(bands.spread(sketch)).sum()).isCloseTo(1000, within(1e-6));
    }
  }

  @Test
  void everySpanReachesThePresentAndLosesNoCall() {
    History history = new History();
    int ticks = 1013;
    for (int tick = 0; tick < ticks; tick++) {
      Activity.Builder activity = Activity.newBuilder();
      activity
          .addRowsBuilder()
          .setTable(TABLE.toWire())
          .setWrites(false)
          .setCalls(10)
          .addAllSample(sample(5));
      history.add(Frame.of(tick * 2000L, (tick + 1) * 2000L, List.of(activity.build())));
    }
    assertThat(Stream.of(History.Span.values()).map(span -> history.frames(span).size()))
        .containsExactly(90, 51, 3);
    for (History.Span span : History.Span.values()) {
      Frame whole = Frame.join(history.frames(span));
      assertThat(whole.endMillis()).isEqualTo(ticks * 2000L);
      assertThat(whole.perSecond(READS)).isCloseTo(5, within(1e-6));
    }
  }

  private static KeyBands bandsOf(KeySketch sketch, List<ByteString> regionStarts) {
    return KeyBands.of(
        sketch.points().stream().map(KeySketch.Point::row).toList(), regionStarts, 64);
  }

  private List<ByteString> binaryKeys() {
    List<ByteString> keys = new ArrayList<>();
    for (int i = random.nextInt(300); i >= 0; i--) {
      byte[] key = new byte[random.nextInt(4)];
      random.nextBytes(key);
      keys.add(ByteString.copyFrom(key));
    }
    return keys;
  }

  private List<ByteString> sample(int size) {
    return new ArrayList<>(random.ints(size, 0, 100_000).mapToObj(HeatTest::key).toList());
  }

  private static ByteString key(int number) {
    return ByteString.copyFromUtf8("user%05d".formatted(number));
  }
}
