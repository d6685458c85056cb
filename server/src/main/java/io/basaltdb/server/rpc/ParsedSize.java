package io.basaltdb.server.rpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Tells, before a message is parsed, how much heap that will take. Its length does not: two bytes
 * can stand for an object of a hundred.
 */
final class ParsedSize {
  /** Up to this length the worst case is cheaper to assume than to rule out. */
  static final int SHORT_BYTES = 2 << 10;

  static final int WORST_FACTOR = 48;

  private static final int MESSAGE_BYTES = 72;
  private static final int STRING_BYTES = 48;
  private static final int LIST_ENTRY_BYTES = 8;
  private static final int UNKNOWN_FIELD_BYTES = 2 * WORST_FACTOR;

  /** Deeper than filters may nest, at three levels each. */
  private static final int MAX_DEPTH = 400;

  /** Holds a message whose type is named beside it, and which the read parses later. */
  private static final String FILTER_BODY = "serialized_filter";

  private final byte[] frame;
  private long bytes;

  private ParsedSize(byte[] frame) {
    this.frame = frame;
  }

  /** Of the objects alone, without the bytes in their strings. Malformed input ends the count. */
  static long ofObjects(Descriptor type, byte[] frame, int offset, int length) {
    ParsedSize count = new ParsedSize(frame);
    count.walk(type, offset, length, 0);
    return count.bytes;
  }

  /** With no type, whatever reads as a message is taken for one. */
  private void walk(@Nullable Descriptor type, int offset, int length, int depth) {
    CodedInputStream input = CodedInputStream.newInstance(frame, offset, length);
    try {
      while (!input.isAtEnd()) {
        int tag = input.readTag();
        FieldDescriptor field =
            type == null ? null : type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
        int wireType = WireFormat.getTagWireType(tag);
        int start = input.getTotalBytesRead();
        if (wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
          int size = input.readRawVarint32();
          int at = offset + input.getTotalBytesRead();
          input.skipRawBytes(size);
          countContents(type, field, at, size, depth);
        } else if (!input.skipField(tag)) {
          throw new InvalidProtocolBufferException("A group ends that never began");
        } else if (type == null && wireType != WireFormat.WIRETYPE_START_GROUP) {
          // Most likely a filter's operand, whose bytes can look like anything.
          bytes += LIST_ENTRY_BYTES;
        } else if (field == null
            || field.isRepeated()
            || field.getLiteType().getWireType() != wireType) {
          bytes += UNKNOWN_FIELD_BYTES + (long) WORST_FACTOR * (input.getTotalBytesRead() - start);
        }
      }
    } catch (IOException malformed) {
      // A parser stops at the same place.
    }
  }

  private void countContents(
      @Nullable Descriptor parent, @Nullable FieldDescriptor field, int at, int size, int depth) {
    if (field != null && field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
      bytes += MESSAGE_BYTES + LIST_ENTRY_BYTES;
      descend(field.getMessageType(), at, size, depth);
    } else if (parent == null || (field != null && field.getName().equals(FILTER_BODY))) {
      // Both the message and what the filter makes of it.
      bytes += 2 * MESSAGE_BYTES;
      descend(null, at, size, depth);
    } else if (field == null) {
      bytes += UNKNOWN_FIELD_BYTES + STRING_BYTES;
    } else {
      bytes += STRING_BYTES + (field.isPackable() ? (long) LIST_ENTRY_BYTES * size : 0);
    }
  }

  private void descend(@Nullable Descriptor type, int at, int size, int depth) {
    if (depth < MAX_DEPTH) {
      walk(type, at, size, depth + 1);
    }
  }
}
