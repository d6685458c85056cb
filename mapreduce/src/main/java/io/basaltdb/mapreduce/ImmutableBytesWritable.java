package io.basaltdb.mapreduce;

import io.basaltdb.client.Bytes;
import io.basaltdb.client.HConstants;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HexFormat;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/**
 * A row key, or any bytes, as a key of a job. It sorts as unsigned bytes, and does not copy its
 * array.
 */
public final class ImmutableBytesWritable implements WritableComparable<ImmutableBytesWritable> {
  static {
    WritableComparator.define(ImmutableBytesWritable.class, new Comparator());
  }

  private byte[] bytes;
  private int offset;
  private int length;

  public ImmutableBytesWritable() {
    this(HConstants.EMPTY_BYTE_ARRAY);
  }

  public ImmutableBytesWritable(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public ImmutableBytesWritable(ImmutableBytesWritable other) {
    this(other.bytes, other.offset, other.length);
  }

  public ImmutableBytesWritable(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
  }

  public void set(byte[] bytes) {
    set(bytes, 0, bytes.length);
  }

  public void set(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
  }

  /** The whole array, of which this may be a part. */
  public byte[] get() {
    return bytes;
  }

  public int getOffset() {
    return offset;
  }

  public int getLength() {
    return length;
  }

  public int getSize() {
    return length;
  }

  public byte[] copyBytes() {
    return Bytes.copy(bytes, offset, length);
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeInt(length);
    out.write(bytes, offset, length);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    set(new byte[in.readInt()]);
    in.readFully(bytes);
  }

  @Override
  public int compareTo(ImmutableBytesWritable other) {
    return Bytes.compareTo(bytes, offset, length, other.bytes, other.offset, other.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ImmutableBytesWritable key && compareTo(key) == 0;
  }

  @Override
  public int hashCode() {
    return WritableComparator.hashBytes(bytes, offset, length);
  }

  /** In hexadecimal, as HBase prints it. */
  @Override
  public String toString() {
    return HexFormat.ofDelimiter(" ").formatHex(bytes, offset, offset + length);
  }

  /** Sorts keys without reading them in. */
  public static final class Comparator extends WritableComparator {
    public Comparator() {
      super(ImmutableBytesWritable.class);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftSize, byte[] right, int rightStart, int rightSize) {
      int skip = Integer.BYTES;
      return Bytes.compareTo(
          left, leftStart + skip, leftSize - skip, right, rightStart + skip, rightSize - skip);
    }
  }
}
