package io.basaltdb.store;

/**
 * What an edit leaves in the bookkeeping for the sake of a retry. Two numbers name it within its
 * kind; docs/row-format.md has their meaning, and the values.
 */
final class Note {
  /** The answer to an Increment or Append. */
  static final byte ANSWER = 'n';

  /** The outcome of a write that has no results. See {@link Receipts}. */
  static final byte RECEIPT = 'w';

  /** The end of a long result. See {@link AppendedCell}. */
  static final byte PIECE = 'a';

  static final int NAME_BYTES = 1 + 2 * Long.BYTES;

  final byte kind;
  final long group;
  final long id;
  final byte[] value;

  Note(byte kind, long group, long id, byte[] value) {
    this.kind = kind;
    this.group = group;
    this.id = id;
    this.value = value;
  }

  static Note read(ByteSource in) {
    return new Note((byte) in.getByte(), in.getLong(), in.getLong(), in.getSized());
  }

  void write(ByteSink out) {
    out.putByte(kind).putLong(group).putLong(id).putSized(value);
  }
}
