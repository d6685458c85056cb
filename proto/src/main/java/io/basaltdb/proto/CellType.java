package io.basaltdb.proto;

/** What a cell is: a value or one of four delete markers. Declared in rising order of code. */
public enum CellType {
  PUT(4),
  /** Hides the one version of a column at exactly its timestamp. */
  DELETE(8),
  /** Hides every column of the family at exactly its timestamp. */
  DELETE_FAMILY_VERSION(10),
  /** Hides a column at or below its timestamp. */
  DELETE_COLUMN(12),
  /** Hides the family at or below its timestamp. */
  DELETE_FAMILY(14);

  private static final CellType[] ALL = values();

  private final byte code;

  CellType(int code) {
    this.code = (byte) code;
  }

  /** The type byte of the wire. At equal timestamps the higher code sorts first. */
  public byte code() {
    return code;
  }

  /** Whether this marker applies to every column of its family. */
  public boolean coversFamily() {
    return this == DELETE_FAMILY || this == DELETE_FAMILY_VERSION;
  }

  /** The type with this code, or an IllegalArgumentException that names the code. */
  public static CellType ofCode(int code) {
    for (CellType type : ALL) {
      if (type.code == code) {
        return type;
      }
    }
    throw new IllegalArgumentException("Unknown cell type " + code);
  }
}
