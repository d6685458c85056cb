package io.basaltdb.client;

import com.google.protobuf.UnsafeByteOperations;
import io.basaltdb.proto.wire.ClientWire;
import io.basaltdb.proto.wire.CommonWire;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Operations and results as bytes, so that they can travel between the tasks of a job. */
public final class Serialization {
  private Serialization() {}

  public static void write(Mutation mutation, OutputStream out) throws IOException {
    ByteBuffer cells = mutation.cells();
    mutation.toWire(0).writeDelimitedTo(out);
    new DataOutputStream(out).writeInt(cells.remaining());
    out.write(cells.array(), cells.arrayOffset(), cells.remaining());
  }

  public static Mutation readMutation(InputStream in) throws IOException {
    ClientWire.MutationProto wire = present(ClientWire.MutationProto.parseDelimitedFrom(in));
    DataInputStream data = new DataInputStream(in);
    byte[] cells = new byte[data.readInt()];
    data.readFully(cells);
    return Mutation.fromWire(wire, cells);
  }

  /** In the form that HBase's Export writes. */
  public static void write(Result result, OutputStream out) throws IOException {
    ClientWire.Result.Builder wire =
        ClientWire.Result.newBuilder().setPartial(result.mayHaveMoreCellsInRow());
    for (KeyValue cell : result.raw()) {
      byte[] bytes = cell.getBuffer();
      wire.addCell(
          CommonWire.Cell.newBuilder()
              .setRow(
                  UnsafeByteOperations.unsafeWrap(bytes, cell.getRowOffset(), cell.getRowLength()))
              .setFamily(
                  UnsafeByteOperations.unsafeWrap(
                      bytes, cell.getFamilyOffset(), cell.getFamilyLength()))
              .setQualifier(
                  UnsafeByteOperations.unsafeWrap(
                      bytes, cell.getQualifierOffset(), cell.getQualifierLength()))
              .setTimestamp(cell.getTimestamp())
              .setCellType(CommonWire.CellType.forNumber(cell.getTypeByte()))
              .setValue(
                  UnsafeByteOperations.unsafeWrap(
                      bytes, cell.getValueOffset(), cell.getValueLength())));
    }
    wire.build().writeDelimitedTo(out);
  }

  public static Result readResult(InputStream in) throws IOException {
    return Result.fromWire(
        present(ClientWire.Result.parseDelimitedFrom(in)), ByteBuffer.allocate(0));
  }

  /** The limit, then the wire's form. */
  public static byte[] toBytes(Scan scan) {
    return Bytes.add(Bytes.toBytes(scan.getLimit()), scan.toWire().build().toByteArray());
  }

  public static Scan toScan(byte[] bytes) throws IOException {
    return Scan.fromWire(
            ClientWire.Scan.parser().parseFrom(bytes, Integer.BYTES, bytes.length - Integer.BYTES))
        .setLimit(Bytes.toInt(bytes));
  }

  private static <T> T present(@Nullable T message) throws EOFException {
    if (message == null) {
      throw new EOFException("The stream ended where a record should start");
    }
    return message;
  }
}
