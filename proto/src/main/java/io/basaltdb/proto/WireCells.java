package io.basaltdb.proto;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.CommonWire;

/** Cells as messages, for peers that use no cell blocks. Both directions copy the bytes. */
public final class WireCells {
  private WireCells() {}

  public static CommonWire.Cell toWire(CellView cell) {
    return CommonWire.Cell.newBuilder()
        .setRow(ByteString.copyFrom(cell.row))
        .setFamily(ByteString.copyFrom(cell.family))
        .setQualifier(
            ByteString.copyFrom(cell.qualifierArray, cell.qualifierOffset, cell.qualifierLength))
        .setTimestamp(cell.timestamp)
        .setCellType(CommonWire.CellType.forNumber(cell.type.code()))
        .setValue(ByteString.copyFrom(cell.valueArray, cell.valueOffset, cell.valueLength))
        .build();
  }

  public static CellView fromWire(CommonWire.Cell wire) throws CallException {
    CellView cell =
        CellView.of(
            wire.getRow().toByteArray(),
            wire.getFamily().toByteArray(),
            wire.getQualifier().toByteArray(),
            wire.getTimestamp(),
            typeOf(wire.getCellType().getNumber()),
            wire.getValue().toByteArray());
    cell.ttlMillis = CellTags.ttlMillis(wire.getTags().asReadOnlyByteBuffer());
    return cell;
  }

  static CellType typeOf(int code) throws CallException {
    try {
      return CellType.ofCode(code);
    } catch (IllegalArgumentException e) {
      throw new CallException(ErrorKind.DO_NOT_RETRY, "A cell has the unknown type " + code, e);
    }
  }
}
