package io.basaltdb.bench.stock;

import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static io.basaltdb.bench.measure.Rows.value;
import static org.apache.hadoop.hbase.CompareOperator.EQUAL;
import static org.apache.hadoop.hbase.CompareOperator.LESS;
import static org.apache.hadoop.hbase.CompareOperator.NOT_EQUAL;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Rows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.filter.BigDecimalComparator;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.BinaryComponentComparator;
import org.apache.hadoop.hbase.filter.BinaryPrefixComparator;
import org.apache.hadoop.hbase.filter.BitComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.ColumnCountGetFilter;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.ColumnValueFilter;
import org.apache.hadoop.hbase.filter.DependentColumnFilter;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.filter.InclusiveStopFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.LongComparator;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.NullComparator;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RandomRowFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueExcludeFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.SubstringComparator;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;

/** Every filter and comparator, each in a scan of 1,000 rows of which it keeps a small part. */
final class FilterLines {
  private static final int ROWS = 1000;

  /** One row in this many holds each of the values that the filters look for. */
  private static final int RARITY = 100;

  private static final int HITS = ROWS / RARITY;
  private static final int WIDTH = Rows.COLUMNS;
  private static final int TEXT = 0;
  private static final int NUMBER = 1;
  private static final int DECIMAL = 2;
  private static final int STAMPED = 9;
  private static final long COMMON_TIME = 1;
  private static final long RARE_TIME = 2;
  private static final Fixture TYPED =
      Fixture.of("typed", family -> family, Fixture.eachRow(row -> List.of(typedRow(row))));

  private final StockClient client;

  private FilterLines(StockClient client) {
    this.client = client;
  }

  static List<Line> all(StockClient client) {
    var lines = new FilterLines(client);
    return Stream.of(lines.onRowKeys(), lines.onColumns(), lines.onValues(), lines.comparators())
        .flatMap(List::stream)
        .toList();
  }

  private List<Line> onRowKeys() {
    return List.of(
        filter("row", WIDTH, first -> new RowFilter(EQUAL, binary(key(first + 500)))),
        filter(
            "prefix",
            10 * WIDTH,
            first -> new PrefixFilter(Arrays.copyOf(key(first + 500), Rows.KEY_BYTES - 1))),
        filter("inclusive-stop", 50 * WIDTH, first -> new InclusiveStopFilter(key(first + 49))),
        filter("multi-row-range", 2 * HITS * WIDTH, FilterLines::pairsOfRows),
        filter("fuzzy-row", HITS * WIDTH, first -> keysEndingIn42()),
        filter("page", 50 * WIDTH, first -> new PageFilter(50)),
        filter("random-row", 0, first -> new RandomRowFilter(0)),
        filter(
            "while-match",
            50 * WIDTH,
            first -> new WhileMatchFilter(new RowFilter(LESS, binary(key(first + 50))))));
  }

  private List<Line> onColumns() {
    return List.of(
        filter("family", 0, first -> new FamilyFilter(NOT_EQUAL, binary(family()))),
        filter("qualifier", ROWS, first -> new QualifierFilter(EQUAL, binary(qualifier(5)))),
        filter("column-prefix", ROWS, first -> new ColumnPrefixFilter(qualifier(5))),
        filter(
            "multiple-column-prefix",
            2 * ROWS,
            first -> new MultipleColumnPrefixFilter(new byte[][] {qualifier(3), qualifier(7)})),
        filter(
            "column-range",
            2 * ROWS,
            first -> new ColumnRangeFilter(qualifier(3), true, qualifier(5), false)),
        filter("column-pagination", 2 * ROWS, first -> new ColumnPaginationFilter(2, 3)),
        client.getLine(
            "filter/column-count-get", TYPED, 3, get -> get.setFilter(new ColumnCountGetFilter(3))),
        filter("first-key-only", ROWS, first -> new FirstKeyOnlyFilter()),
        filter("first-key-matching", 2 * ROWS, first -> upToQualifier(1)),
        filter("key-only", ROWS * WIDTH, first -> new KeyOnlyFilter()));
  }

  private List<Line> onValues() {
    byte[] wanted = text(42);
    return List.of(
        filter("value", HITS, first -> new ValueFilter(EQUAL, binary(wanted))),
        filter(
            "column-value",
            HITS,
            first -> new ColumnValueFilter(family(), qualifier(TEXT), EQUAL, wanted)),
        filter("timestamps", HITS, first -> new TimestampsFilter(List.of(RARE_TIME))),
        filter("single-column-value", HITS * WIDTH, first -> where(TEXT, binary(wanted))),
        filter(
            "single-column-value-exclude",
            HITS * (WIDTH - 1),
            first -> new SingleColumnValueExcludeFilter(family(), qualifier(TEXT), EQUAL, wanted)),
        filter(
            "dependent-column",
            HITS * WIDTH,
            first ->
                new DependentColumnFilter(family(), qualifier(TEXT), false, EQUAL, binary(wanted))),
        filter(
            "skip",
            HITS * WIDTH,
            first ->
                new SkipFilter(
                    anyOf(
                        new QualifierFilter(NOT_EQUAL, binary(qualifier(TEXT))),
                        new ValueFilter(EQUAL, binary(wanted))))),
        filter(
            "nested-lists",
            2 * HITS * 2,
            first ->
                new FilterList(
                    anyOf(where(TEXT, binary(wanted)), where(NUMBER, new LongComparator(43))),
                    new ColumnRangeFilter(qualifier(TEXT), true, qualifier(NUMBER), true))));
  }

  private List<Line> comparators() {
    return List.of(
        comparator("binary-prefix", TEXT, HITS, new BinaryPrefixComparator(toBytes("item 42"))),
        comparator("binary-component", TEXT, HITS, new BinaryComponentComparator(toBytes("42"), 5)),
        comparator("long", NUMBER, HITS, new LongComparator(42)),
        comparator("big-decimal", DECIMAL, HITS, new BigDecimalComparator(decimal(42))),
        comparator(
            "bit", NUMBER, ROWS / 2, new BitComparator(toBytes(1L), BitComparator.BitwiseOp.AND)),
        comparator("null", TEXT, 0, new NullComparator()),
        comparator("regex", TEXT, HITS, new RegexStringComparator("m\\s+42 .*shelf")),
        comparator("substring", TEXT, HITS, new SubstringComparator("42 ON THE")));
  }

  private Line filter(String name, int cells, IntFunction<Filter> filter) {
    return client.scanLine(
        "filter/" + name, TYPED, ROWS, cells, (scan, first) -> scan.setFilter(filter.apply(first)));
  }

  private Line comparator(String name, int column, int rows, ByteArrayComparable comparator) {
    return client.scanLine(
        "comparator/" + name,
        TYPED,
        ROWS,
        rows * WIDTH,
        (scan, first) -> scan.setFilter(where(column, comparator)));
  }

  private static Filter where(int column, ByteArrayComparable comparator) {
    return new SingleColumnValueFilter(family(), qualifier(column), EQUAL, comparator);
  }

  private static Filter anyOf(Filter... filters) {
    return new FilterList(FilterList.Operator.MUST_PASS_ONE, filters);
  }

  private static BinaryComparator binary(byte[] bytes) {
    return new BinaryComparator(bytes);
  }

  @SuppressWarnings("deprecation") // Old programs still send it.
  private static Filter upToQualifier(int column) {
    Set<byte[]> qualifiers = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    qualifiers.add(qualifier(column));
    return new org.apache.hadoop.hbase.filter.FirstKeyValueMatchingQualifiersFilter(qualifiers);
  }

  private static Filter pairsOfRows(int first) {
    List<MultiRowRangeFilter.RowRange> ranges = new ArrayList<>();
    for (int row = first; row < first + ROWS; row += RARITY) {
      ranges.add(new MultiRowRangeFilter.RowRange(key(row), true, key(row + 2), false));
    }
    return new MultiRowRangeFilter(ranges);
  }

  private static Filter keysEndingIn42() {
    byte[] wildcards = new byte[Rows.KEY_BYTES];
    Arrays.fill(wildcards, 3, Rows.KEY_BYTES - 2, (byte) 1);
    return new FuzzyRowFilter(List.of(new Pair<>(key(42), wildcards)));
  }

  private static Put typedRow(int row) {
    int kind = row % RARITY;
    Put put = new Put(key(row));
    for (int column = 0; column < WIDTH; column++) {
      byte[] bytes =
          switch (column) {
            case TEXT -> text(kind);
            case NUMBER -> toBytes((long) kind);
            case DECIMAL -> toBytes(decimal(kind));
            default -> value(row, column, 0);
          };
      long time = column == STAMPED && kind == 0 ? RARE_TIME : COMMON_TIME;
      put.addColumn(family(), qualifier(column), time, bytes);
    }
    return put;
  }

  private static byte[] text(int kind) {
    return toBytes("item %02d on the third shelf from the door".formatted(kind));
  }

  private static BigDecimal decimal(int kind) {
    return BigDecimal.valueOf(kind, 2);
  }
}
