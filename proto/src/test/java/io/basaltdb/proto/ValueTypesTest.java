package io.basaltdb.proto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.CommonWire;
import io.basaltdb.proto.wire.CommonWire.RegionState;
import io.basaltdb.proto.wire.CommonWire.TableState;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.MetaCellComparator;
import org.apache.hadoop.hbase.MetaTableAccessor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

/** Names, schemas and meta rows, each against what the stock client computes. */
class ValueTypesTest {
  private static final TableName TABLE = TableName.parse("ns:t");
  private static final ServerName SERVER = ServerName.parse("host,16020,7");

  @Property(tries = 200, seed = "1")
  void printableBytesAreHBasesAndParseBack(@ForAll byte[] bytes) {
    assertThat(Printable.of(bytes)).isEqualTo(Bytes.toStringBinary(bytes));
    assertThat(Printable.parse(Printable.of(bytes))).isEqualTo(bytes);
  }

  @Property(tries = 5000, seed = "2")
  void metaOrderIsTheStockComparators(
      @ForAll @Chars({',', ' ', 'a', 'ÿ'}) @StringLength(max = 6) String left,
      @ForAll @Chars({',', ' ', 'a', 'ÿ'}) @StringLength(max = 6) String right) {
    byte[] a = left.getBytes(ISO_8859_1);
    byte[] b = right.getBytes(ISO_8859_1);
    int stock =
        MetaCellComparator.META_COMPARATOR.compareRows(new KeyValue(a, 0L), new KeyValue(b, 0L));
    assertThat(Integer.signum(MetaOrder.compare(a, b))).isEqualTo(Integer.signum(stock));
  }

  @Property(tries = 100, seed = "3")
  void theStockClientReadsARegionsRowAndComputesTheSameName(@ForAll byte[] start)
      throws IOException {
    RegionInfo region = new RegionInfo(TABLE, ByteString.copyFrom(start), ByteString.EMPTY, 12345);
    MetaRows.Location location = new MetaRows.Location(region, SERVER, 9);
    List<CellView> row = MetaRows.regionRow(location, RegionState.State.OPEN, 1);

    var stock = MetaTableAccessor.getRegionLocations(toResult(row)).getDefaultRegionLocation();
    assertThat(stock.getRegion().getRegionName()).isEqualTo(region.name().toByteArray());
    assertThat(stock.getRegion().getEncodedName()).isEqualTo(region.encodedName());
    assertThat(stock.getServerName().toString()).isEqualTo(SERVER.toString());
    assertThat(stock.getSeqNum()).isEqualTo(9);
    assertThat(MetaRows.readLocation(row)).contains(location);
    assertThat(
            List.of(
                TABLE.bytes(),
                MetaRows.regionsStart(TABLE),
                region.name(),
                MetaRows.lookupKey(TABLE, region.startKey()),
                MetaRows.regionsStop(TABLE),
                TableName.parse("ns:t-").bytes()))
        .isSortedAccordingTo(MetaOrder.OF_BYTE_STRINGS);
  }

  @Test
  void metaKeepsItsOldNameAndHoldsTableStates() throws IOException {
    var stock = RegionInfoBuilder.FIRST_META_REGIONINFO;
    assertThat(RegionInfo.META.name().toByteArray()).isEqualTo(stock.getRegionName());
    assertThat(RegionInfo.META.encodedName()).isEqualTo(stock.getEncodedName());
    List<CellView> row = MetaRows.tableRow(TABLE, TableState.State.DISABLED, 1);
    assertThat(MetaTableAccessor.getTableState(toResult(row)).isDisabled()).isTrue();
    assertThat(MetaRows.readTableState(row)).contains(TableState.State.DISABLED);
    assertThat(MetaRows.readLocation(row)).isEmpty();
  }

  @Test
  void schemasHaveTheStockDefaultsAndKeepWhatTheyDoNotKnow() throws IOException {
    var family = ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("f"));
    byte[] stock =
        ProtobufUtil.toTableSchema(
                TableDescriptorBuilder.newBuilder(org.apache.hadoop.hbase.TableName.valueOf("ns:t"))
                    .setValue("owner", "zoë")
                    .setColumnFamily(family.setMaxVersions(3).setConfiguration("a", "b").build())
                    .build())
            .toByteArray();
    FamilySchema ours = FamilySchema.of("f").with("VERSIONS", "3").withConfiguration("a", "b");
    TableSchema schema = TableSchema.fromWire(CommonWire.TableSchema.parseFrom(stock));
    assertThat(schema).isEqualTo(TableSchema.of(TABLE, List.of(ours)).with("owner", "zoë"));
    assertThat(TableSchema.fromWire(schema.toWire())).isEqualTo(schema);
    assertThat(schema.families().get(0).maxVersions()).isEqualTo(3);
  }

  @Test
  void illegalNamesAndSettingsAreNamed() {
    FamilySchema family = FamilySchema.of("f");
    assertThatThrownBy(() -> TableName.parse("a b")).hasMessageContaining("'a b'");
    assertThatThrownBy(() -> TableName.parse("a-b:t")).hasMessageContaining("namespace name 'a-b'");
    assertThatThrownBy(() -> FamilySchema.of("a:b")).hasMessageContaining("family name 'a:b'");
    assertThatThrownBy(() -> family.with("VERSIONS", "x")).hasMessageContaining("VERSIONS");
    assertThatThrownBy(() -> family.with("KEEP_DELETED_CELLS", "x")).hasMessageContaining("TTL]");
    assertThatThrownBy(() -> TableSchema.of(TABLE, List.of(family, family)))
        .hasMessageContaining("twice");
  }

  @Test
  void znodesAreReadWithAndWithoutHBasesEnvelope() throws Exception {
    byte[] value = ZnodeValues.master(SERVER, -1);
    assertThat(ProtobufUtil.parseServerNameFrom(value).toString()).isEqualTo(SERVER.toString());
    byte[] envelope = {-1, 0, 0, 0, 2, 'i', 'd'};
    assertThat(ZnodeValues.readMaster(Bytes.add(envelope, value))).isEqualTo(SERVER);
    assertThatThrownBy(() -> ZnodeValues.readMaster(new byte[] {-1, -1, -1, -1, -1}))
        .hasMessageContaining("PBUF");
  }

  private static Result toResult(List<CellView> row) {
    return Result.create(
        row.stream()
            .map(c -> new KeyValue(c.row, c.family, c.qualifier(), c.timestamp, c.value()))
            .toArray(KeyValue[]::new));
  }
}
