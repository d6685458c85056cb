package io.basaltdb.client;

import com.google.protobuf.CodedInputStream;
import io.basaltdb.proto.wire.ClientWire;
import io.basaltdb.proto.wire.CommonWire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A server's answer to one call of a scan. */
record ScanReply(
    long scannerId,
    List<Result> results,
    boolean endsRegion,
    boolean endsScan,
    List<CommonWire.NameInt64Pair> metrics) {
  static ScanReply read(CodedInputStream body, ByteBuffer cells) throws IOException {
    ClientWire.ScanResponse wire = ClientWire.ScanResponse.parser().parseFrom(body);
    List<Result> results = new ArrayList<>(wire.getCellsPerResultCount());
    for (int i = 0; i < wire.getCellsPerResultCount(); i++) {
      results.add(
          Result.take(
              cells,
              wire.getCellsPerResult(i),
              i < wire.getPartialFlagPerResultCount() && wire.getPartialFlagPerResult(i)));
    }
    wire.getResultsList().forEach(result -> results.add(Result.fromWire(result, cells)));
    boolean endsRegion =
        wire.hasMoreResultsInRegion()
            ? !wire.getMoreResultsInRegion()
            : results.isEmpty() && !wire.getHeartbeatMessage();
    return new ScanReply(
        wire.getScannerId(),
        results,
        endsRegion,
        wire.hasMoreResults() && !wire.getMoreResults(),
        wire.getScanMetrics().getMetricsList());
  }
}
