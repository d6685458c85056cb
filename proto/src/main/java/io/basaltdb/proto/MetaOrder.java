package io.basaltdb.proto;

import com.google.protobuf.ByteString;
import java.util.Arrays;
import java.util.Comparator;

/**
 * The order of the rows of hbase:meta, and of scan bounds on it. It is not byte order, because a
 * start key may hold commas: a key is cut at its first and last comma into table, start key and id,
 * and these compare in turn. A key with no comma comes first in its table. A key with one comma,
 * which can only be a scan's bound, stands whole in the place of its id, as it does in HBase.
 */
public final class MetaOrder {
  public static final Comparator<ByteString> OF_BYTE_STRINGS =
      Comparator.comparing(ByteString::toByteArray, MetaOrder::compare);

  private static final int PARTS = 3;

  private MetaOrder() {}

  public static int compare(byte[] left, byte[] right) {
    int leftStart = 0;
    int rightStart = 0;
    for (int part = 0; part < PARTS; part++) {
      int leftEnd = endOf(part, left, leftStart);
      int rightEnd = endOf(part, right, rightStart);
      int order = Arrays.compareUnsigned(left, leftStart, leftEnd, right, rightStart, rightEnd);
      if (order != 0) {
        return order;
      }
      if (part != 1 && (leftEnd == left.length || rightEnd == right.length)) {
        return Boolean.compare(leftEnd < left.length, rightEnd < right.length);
      }
      leftStart = leftEnd < left.length ? leftEnd + 1 : 0;
      rightStart = rightEnd < right.length ? rightEnd + 1 : 0;
    }
    throw new AssertionError("The last part ends both keys");
  }

  /** The comma that ends the part, or the key's length if there is none. */
  private static int endOf(int part, byte[] key, int start) {
    int end = key.length;
    for (int i = start; i < key.length && part < PARTS - 1; i++) {
      if (key[i] == ',') {
        end = i;
        if (part == 0) {
          break;
        }
      }
    }
    return end;
  }
}
