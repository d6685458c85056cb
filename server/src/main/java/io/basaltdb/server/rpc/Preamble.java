package io.basaltdb.server.rpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.Printable;
import java.nio.ByteBuffer;

/** What the first six bytes of a connection ask for. */
enum Preamble {
  SIMPLE,
  /** Kerberos or a token, neither of which this server checks. */
  SASL,
  PRINCIPAL_QUERY,
  CLUSTER_ID_QUERY;

  private static final int SWITCH_TO_SIMPLE = -88;

  static Preamble parse(byte[] bytes) throws CallException {
    String text = new String(bytes, ISO_8859_1);
    if (text.equals("Regist")) {
      return CLUSTER_ID_QUERY;
    }
    if (text.equals("Securi")) {
      return PRINCIPAL_QUERY;
    }
    if (!text.startsWith("HBas")) {
      // Clients that probe with a newer preamble recognise a refusal by the first two words.
      throw new CallException(
          ErrorKind.FATAL_CONNECTION,
          "Expected HEADER=HBas, since this is an HBase RPC port, but got " + Printable.of(bytes));
    }
    if (bytes[4] != 0) {
      throw new CallException(
          ErrorKind.WRONG_VERSION, "This server speaks RPC version 0, not " + bytes[4]);
    }
    return switch (bytes[5]) {
      case 0x50 -> SIMPLE;
      case 0x51, 0x52 -> SASL;
      default ->
          throw new CallException(
              ErrorKind.BAD_AUTH, "There is no authentication method " + bytes[5]);
    };
  }

  /** The SASL reply that says: success, but go on without SASL. */
  static byte[] fallBackToSimple() {
    return ByteBuffer.allocate(2 * Integer.BYTES).putInt(0).putInt(SWITCH_TO_SIMPLE).array();
  }
}
