package io.basaltdb.master.catalog;

import static io.basaltdb.master.plan.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.basaltdb.master.admin.Operation;
import io.basaltdb.master.admin.Procedures;
import io.basaltdb.master.admin.TableOperations;
import io.basaltdb.master.plan.Fixtures;
import io.basaltdb.master.wire.CatalogWire;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.FamilySchema;
import io.basaltdb.proto.TableName;
import io.basaltdb.proto.TableSchema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogTest {
  @Test
  void refusesAnUnknownFormat() {
    CatalogWire.Header.Builder header =
        CatalogWire.Header.newBuilder().setFormatVersion(2).setClusterId("c");
    var rows = List.of(CatalogWire.Record.newBuilder().setHeader(header).build());

    assertThatThrownBy(() -> CatalogEdit.restore(rows)).hasMessageContaining("format version 2");
  }

  @Test
  void aNonceOutlivesTheMaster() throws IOException {
    Procedures.Nonce nonce = new Procedures.Nonce(7, 9);
    Operation create = Fixtures.create(schema("t"), 1);
    CatalogEdit first = CatalogEdit.founding("c", Fixtures.NOW);
    long id = Procedures.begin(first, nonce, create);

    Catalog restored =
        CatalogEdit.restore(first.changedRows().values().stream().map(Optional::get).toList());
    CatalogEdit retry = new CatalogEdit(restored, Fixtures.NOW);

    assertThat(Procedures.begin(retry, nonce, create)).isEqualTo(id);
    assertThat(retry.changedRows()).isEmpty();
    assertThatThrownBy(() -> Procedures.begin(retry, new Procedures.Nonce(8, 9), create))
        .isInstanceOf(CallException.class);
  }

  @Test
  void aFamilyThatReturnsGetsANewId() {
    TableSchema both = schema("t").withFamily(FamilySchema.of("a"));
    TableEntry before = TableEntry.create(both);
    TableEntry after = before.withSchema(schema("t")).withSchema(both);

    ByteString kept = ByteString.copyFromUtf8("f");
    assertThat(after.familyIds().get(kept)).isEqualTo(before.familyIds().get(kept));
    assertThat(after.familyIds().get(ByteString.copyFromUtf8("a"))).isEqualTo(3);
  }

  @Test
  void regionIdsRiseWhenTheClockFalls() {
    CatalogEdit first = new CatalogEdit(Fixtures.founded(), Fixtures.NOW);
    long id = first.newRegion(TableName.parse("t"), ByteString.EMPTY, ByteString.EMPTY).regionId();
    CatalogEdit later = new CatalogEdit(first.catalog(), Fixtures.NOW - 60_000);

    assertThat(later.newRegion(TableName.parse("t"), ByteString.EMPTY, ByteString.EMPTY).regionId())
        .isGreaterThan(id);
  }

  @Test
  void tablesWhoseNamesAndKeysResembleEachOtherStayApart() throws CallException {
    List<ByteString> keys =
        Stream.of("\0", ",", ",,", "a", "a\0", "a,", "a,1").map(ByteString::copyFromUtf8).toList();
    List<String> names = List.of("t", "t-", "t.", "t0", "s");
    Catalog catalog = Fixtures.founded();
    for (String name : names) {
      catalog = Fixtures.after(catalog, TableOperations.create(schema(name), keys));
    }

    for (String name : names) {
      assertThat(catalog.regionsOf(TableName.parse(name)).stream().skip(1))
          .allMatch(region -> region.info().table().toString().equals(name))
          .extracting(region -> region.info().startKey())
          .isEqualTo(keys);
    }
  }
}
