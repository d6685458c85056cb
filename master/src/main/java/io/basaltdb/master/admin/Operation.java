package io.basaltdb.master.admin;

import io.basaltdb.master.catalog.CatalogEdit;
import io.basaltdb.master.wire.CatalogWire.Procedure;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.TableName;

/** An administrator's request: checks the catalog and writes down the wish, in one step. */
public interface Operation {
  /** Returns what to wait for; {@link Procedures} adds the id, the nonce and the time. */
  Procedure.Builder apply(CatalogEdit edit) throws CallException;

  /** A procedure that ends with the catalog write. */
  static Procedure.Builder instant(String description) {
    return Procedure.newBuilder().setDescription(description);
  }

  /** A procedure that ends when all of the table's regions are at rest. */
  static Procedure.Builder onTable(String verb, TableName table) {
    return instant(verb + " " + table).setTable(table.toWire());
  }
}
