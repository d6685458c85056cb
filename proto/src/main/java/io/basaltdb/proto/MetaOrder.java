package io.basaltdb.proto;

import com.google.protobuf.ByteString;
import java.util.Arrays;
import java.util.Comparator;

/**
 * The order of the rows of hbase:meta, and of scan bounds on it. It is not byte order, because a
 * start key may hold commas: a key is cut at its first and last comma into table, start key and id,
 * and these compare in turn. Where they tie, the key with fewer parts comes first, except that, as
 * in HBase, an empty id comes before a missing one.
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
      if (leftEnd == left.length || rightEnd == right.length) {
        int longer = Boolean.compare(leftEnd < left.length, rightEnd < right.length);
        boolean emptyId = leftEnd + 1 == left.length || rightEnd + 1 == right.length;
        return (part == 1 && emptyId) ? -longer : longer;
      }
      leftStart = leftEnd + 1;
      rightStart = rightEnd + 1;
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
