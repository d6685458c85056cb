package io.basaltdb.proto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.CommonWire.RegionState;
import io.basaltdb.proto.wire.CommonWire.TableState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The layout of hbase:meta: a row per region, under the region's name, and a row per table, under
 * the table's name. The rows sort in {@link MetaOrder}.
 */
public final class MetaRows {
  /** The family of region rows. */
  public static final String INFO = "info";

  /** The family of table rows. */
  public static final String TABLE = "table";

  public static final TableSchema SCHEMA =
      TableSchema.of(TableName.META, List.of(FamilySchema.of(INFO), FamilySchema.of(TABLE)));

  private static final String REGION_INFO = "regioninfo";
  private static final String SEQUENCE = "seqnumDuringOpen";
  private static final String ADDRESS = "server";
  private static final String START_CODE = "serverstartcode";
  private static final String SERVER_NAME = "sn";
  private static final String STATE = "state";

  /**
   * What a region's row says.
   *
   * @param server null if the region has no address
   * @param sequence grows with each opening of the region
   */
  public record Location(RegionInfo region, @Nullable ServerName server, long sequence) {}

  private MetaRows() {}

  /** A region's row, in the order of cells. */
  public static List<CellView> regionRow(
      Location location, RegionState.State state, long timestamp) {
    byte[] row = location.region().name().toByteArray();
    List<CellView> cells = new ArrayList<>();
    byte[] region = ZnodeValues.encode(location.region().toWire());
    cells.add(cell(row, INFO, REGION_INFO, timestamp, region));
    ServerName server = location.server();
    if (server != null) {
      cells.add(cell(row, INFO, SEQUENCE, timestamp, int64(location.sequence())));
      cells.add(cell(row, INFO, ADDRESS, timestamp, server.address().getBytes(UTF_8)));
      cells.add(cell(row, INFO, START_CODE, timestamp, int64(server.startCode())));
      cells.add(cell(row, INFO, SERVER_NAME, timestamp, server.toString().getBytes(UTF_8)));
    }
    cells.add(cell(row, INFO, STATE, timestamp, state.name().getBytes(UTF_8)));
    return cells;
  }

  public static List<CellView> tableRow(TableName table, TableState.State state, long timestamp) {
    byte[] value = TableState.newBuilder().setState(state).build().toByteArray();
    return List.of(cell(table.bytes().toByteArray(), TABLE, STATE, timestamp, value));
  }

  /** Empty if the row is not a region's, or is that of a parent that has split. */
  public static Optional<Location> readLocation(List<CellView> row) throws IOException {
    Map<String, byte[]> values = newestValues(row, INFO);
    byte[] regionInfo = values.get(REGION_INFO);
    if (regionInfo == null) {
      return Optional.empty();
    }
    CommonWire.RegionInfo wire = ZnodeValues.decode(regionInfo, CommonWire.RegionInfo.parser());
    if (wire.getSplit()) {
      return Optional.empty();
    }
    byte[] address = values.getOrDefault(ADDRESS, CellView.NO_BYTES);
    ServerName server = null;
    if (address.length > 0 && values.containsKey(START_CODE)) {
      String hostAndPort = new String(address, UTF_8).replaceFirst(":(\\d+)$", ",$1");
      server = ServerName.parse(hostAndPort + "," + int64(values.get(START_CODE)));
    }
    return Optional.of(
        new Location(RegionInfo.fromWire(wire), server, int64(values.get(SEQUENCE))));
  }

  /** Empty if there is no such table. */
  public static Optional<TableState.State> readTableState(List<CellView> row)
      throws InvalidProtocolBufferException {
    byte[] value = newestValues(row, TABLE).get(STATE);
    return value == null ? Optional.empty() : Optional.of(TableState.parseFrom(value).getState());
  }

  /** The key from which a reversed scan first meets the region that holds this row. */
  public static ByteString lookupKey(TableName table, ByteString row) {
    return ByteString.copyFromUtf8(table + ",")
        .concat(row)
        .concat(ByteString.copyFromUtf8(",99999999999999"));
  }

  /** Sorts before each region of the table. */
  public static ByteString regionsStart(TableName table) {
    return ByteString.copyFromUtf8(table + ",,");
  }

  /** Sorts after each region of the table, and before the rows of any later table. */
  public static ByteString regionsStop(TableName table) {
    return ByteString.copyFromUtf8(table + " ,,");
  }

  private static Map<String, byte[]> newestValues(List<CellView> row, String family) {
    Map<String, byte[]> values = new HashMap<>();
    for (CellView cell : row) {
      if (new String(cell.family, UTF_8).equals(family)) {
        values.putIfAbsent(new String(cell.qualifier(), UTF_8), cell.value());
      }
    }
    return values;
  }

  private static CellView cell(
      byte[] row, String family, String qualifier, long timestamp, byte[] value) {
    return CellView.of(
        row, family.getBytes(UTF_8), qualifier.getBytes(UTF_8), timestamp, CellType.PUT, value);
  }

  private static byte[] int64(long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
  }

  private static long int64(byte @Nullable [] value) {
    return value == null || value.length != Long.BYTES ? -1 : ByteBuffer.wrap(value).getLong();
  }
}
