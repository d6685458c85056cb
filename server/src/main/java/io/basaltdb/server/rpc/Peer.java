package io.basaltdb.server.rpc;

import io.basaltdb.proto.CallException;
import io.basaltdb.proto.CellCodec;
import io.basaltdb.proto.CellCompression;
import io.basaltdb.proto.ErrorKind;
import io.basaltdb.proto.wire.CommonWire.VersionInfo;
import io.basaltdb.proto.wire.RpcWire.ConnectionHeader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a client said of itself when it connected.
 *
 * @param version as {@link #version(int, int)} packs it; 0 if the client gave none
 * @param codec null if the client wants cells inside the messages
 */
record Peer(
    Endpoint endpoint,
    int version,
    @Nullable CellCodec codec,
    @Nullable CellCompression compression) {
  private static final Pattern MAJOR_MINOR = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})");

  static Peer parse(byte[] frame, Map<String, Endpoint> endpoints) throws IOException {
    ConnectionHeader header = ConnectionHeader.parseFrom(frame);
    return new Peer(
        find(endpoints, header.getServiceName()),
        version(header.getVersionInfo()),
        header.hasCellBlockCodecClass() ? codec(header.getCellBlockCodecClass()) : null,
        header.hasCellBlockCompressorClass()
            ? compression(header.getCellBlockCompressorClass())
            : null);
  }

  static Peer withoutCells(Map<String, Endpoint> endpoints, String service) throws CallException {
    return new Peer(find(endpoints, service), 0, null, null);
  }

  static int version(int major, int minor) {
    return major * 1000 + minor;
  }

  private static int version(VersionInfo info) {
    if (info.hasVersionMajor()) {
      return version(info.getVersionMajor(), info.getVersionMinor());
    }
    Matcher text = MAJOR_MINOR.matcher(info.getVersion());
    return text.lookingAt()
        ? version(Integer.parseInt(text.group(1)), Integer.parseInt(text.group(2)))
        : 0;
  }

  private static CellCodec codec(String className) throws CallException {
    return CellCodec.ofClassName(className)
        .orElseThrow(
            () ->
                new CallException(
                    ErrorKind.UNSUPPORTED_CELL_CODEC,
                    "The cell codec %s is not supported. Set hbase.client.rpc.codec to one of %s"
                        .formatted(
                            className,
                            Stream.of(CellCodec.values()).map(CellCodec::className).toList())));
  }

  private static CellCompression compression(String className) throws CallException {
    return CellCompression.ofClassName(className)
        .orElseThrow(
            () ->
                new CallException(
                    ErrorKind.UNSUPPORTED_COMPRESSION_CODEC,
                    "The compressor %s is not supported. Set hbase.client.rpc.compressor to a codec for one of %s"
                        .formatted(className, List.of(CellCompression.values()))));
  }

  private static Endpoint find(Map<String, Endpoint> endpoints, String service)
      throws CallException {
    Endpoint endpoint = endpoints.get(service);
    if (endpoint == null) {
      throw new CallException(
          ErrorKind.FATAL_CONNECTION,
          "This port does not offer the service '%s', only %s"
              .formatted(service, new TreeSet<>(endpoints.keySet())));
    }
    return endpoint;
  }
}
