package io.basaltdb.mapreduce;

import com.google.protobuf.ByteString;
import io.basaltdb.client.Bytes;
import io.basaltdb.client.Connection;
import io.basaltdb.client.HConstants;
import io.basaltdb.client.HRegionLocation;
import io.basaltdb.client.RegionLoad;
import io.basaltdb.client.Result;
import io.basaltdb.client.ResultScanner;
import io.basaltdb.client.Scan;
import io.basaltdb.client.Table;
import io.basaltdb.client.TableName;
import io.basaltdb.client.TableNotEnabledException;
import io.basaltdb.client.filter.FilterList;
import io.basaltdb.client.filter.FirstKeyOnlyFilter;
import io.basaltdb.client.filter.KeyOnlyFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongUnaryOperator;
import org.apache.hadoop.mapreduce.InputSplit;

/**
 * Cuts a scan at its table's region boundaries, and a large region into several parts.
 *
 * <p>Invariant: the parts cover the scan's range exactly once. They are ranges of keys and not
 * regions, so whatever splits or moves later changes nothing.
 */
final class SplitPlanner {
  private static final int MAX_PARTS_PER_REGION = 256;

  private final Connection connection;
  private final Table table;
  private final Scan scan;
  private final Map<ByteString, Long> regionBytes = new HashMap<>();

  SplitPlanner(Connection connection, TableName name, Scan scan) {
    this.connection = connection;
    this.table = connection.getTable(name);
    this.scan = scan;
  }

  /** The function gives the largest split for a table of so many bytes. */
  List<InputSplit> plan(LongUnaryOperator largestSplit, int minPartsPerRegion) throws IOException {
    if (connection.getAdmin().isTableDisabled(table.getName())) {
      throw new TableNotEnabledException("Table " + table.getName() + " is disabled");
    }
    List<HRegionLocation> regions = table.getRegionLocator().getAllRegionLocations();
    regions.stream()
        .map(HRegionLocation::getServerName)
        .filter(Objects::nonNull)
        .distinct()
        .map(server -> connection.getAdmin().async().getRegionLoads(server, table.getName()))
        .toList()
        .forEach(this::noteSizes);
    long splitBytes =
        largestSplit.applyAsLong(regionBytes.values().stream().mapToLong(Long::longValue).sum());

    boolean reversed = scan.isReversed();
    byte[] low = reversed ? scan.getStopRow() : scan.getStartRow();
    byte[] high = reversed ? scan.getStartRow() : scan.getStopRow();
    boolean withLow = reversed ? scan.includeStopRow() : scan.includeStartRow();
    boolean withHigh = reversed ? scan.includeStartRow() : scan.includeStopRow();
    // Only start keys are used: meta, read while regions split, might show a gap or an overlap.
    NavigableMap<byte[], HRegionLocation> starts = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    starts.put(low, regions.get(0));
    for (HRegionLocation region : regions) {
      byte[] start = region.getRegion().getStartKey();
      if (Bytes.compareTo(start, low) <= 0) {
        starts.put(low, region);
      } else if (high.length == 0 || Bytes.compareTo(start, high) < 0) {
        starts.put(start, region);
      }
    }

    List<InputSplit> splits = new ArrayList<>();
    for (var entry : starts.entrySet()) {
      byte[] end = Objects.requireNonNullElse(starts.higherKey(entry.getKey()), high);
      long bytes =
          regionBytes.getOrDefault(
              ByteString.copyFrom(entry.getValue().getRegion().getRegionName()), 0L);
      List<byte[]> bounds = new ArrayList<>(List.of(entry.getKey()));
      bounds.addAll(
          cuts(
              entry.getKey(),
              end,
              (int)
                  Math.min(
                      MAX_PARTS_PER_REGION,
                      Math.max(minPartsPerRegion, (bytes - 1) / splitBytes + 1))));
      bounds.add(end);
      for (int i = 1; i < bounds.size(); i++) {
        byte[] from = bounds.get(i - 1);
        byte[] to = bounds.get(i);
        boolean withFrom = withLow || !Arrays.equals(from, low);
        boolean withTo = withHigh && Arrays.equals(to, high);
        Scan part =
            reversed
                ? new Scan(scan).withStartRow(to, withTo).withStopRow(from, withFrom)
                : new Scan(scan).withStartRow(from, withFrom).withStopRow(to, withTo);
        // Some frameworks drop splits of length 0.
        splits.add(
            new TableSplit(
                table.getName(),
                part,
                Objects.requireNonNullElse(entry.getValue().getHostname(), ""),
                Math.max(1, bytes / (bounds.size() - 1))));
      }
    }
    return splits;
  }

  /** The regions of a server that does not answer count as small. */
  private void noteSizes(CompletableFuture<List<RegionLoad>> loads) {
    loads
        .exceptionally(failure -> List.of())
        .join()
        .forEach(
            load ->
                regionBytes.put(
                    ByteString.copyFrom(load.getName()),
                    ((long) load.getStorefileSizeMB() + load.getMemStoreSizeMB()) << 20));
  }

  /**
   * Halves the widest range again and again. Each half shrinks to the rows that it really has: keys
   * use few of the possible bytes, so cuts at even distances would leave most parts empty.
   */
  private NavigableSet<byte[]> cuts(byte[] start, byte[] end, int parts) throws IOException {
    NavigableSet<byte[]> cuts = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    Queue<KeyRange> ranges = new PriorityQueue<>(Comparator.comparing(KeyRange::width).reversed());
    if (parts > 1) {
      occupied(start, end).ifPresent(ranges::add);
    }
    while (cuts.size() + 1 < parts && !ranges.isEmpty()) {
      KeyRange range = ranges.remove();
      if (range.width().signum() > 0
          && Math.max(range.low().size(), range.high().size()) < HConstants.MAX_ROW_LENGTH) {
        byte[] middle = range.middle();
        cuts.add(middle);
        firstRow(
                new Scan()
                    .setReversed(true)
                    .withStartRow(middle, false)
                    .withStopRow(range.low().toByteArray(), true))
            .ifPresent(row -> ranges.add(new KeyRange(range.low(), ByteString.copyFrom(row))));
        firstRow(new Scan().withStartRow(middle).withStopRow(range.high().toByteArray(), true))
            .ifPresent(row -> ranges.add(new KeyRange(ByteString.copyFrom(row), range.high())));
      }
    }
    return cuts;
  }

  private Optional<KeyRange> occupied(byte[] start, byte[] end) throws IOException {
    Optional<byte[]> last =
        firstRow(new Scan().setReversed(true).withStartRow(end, false).withStopRow(start, true));
    return firstRow(new Scan().withStartRow(start).withStopRow(end))
        .flatMap(first -> last.map(row -> KeyRange.of(first, row)));
  }

  private Optional<byte[]> firstRow(Scan probe) throws IOException {
    try (ResultScanner rows =
        table.getScanner(
            probe
                .setOneRowLimit()
                .setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter())))) {
      return Optional.ofNullable(rows.next()).map(Result::getRow);
    }
  }
}
