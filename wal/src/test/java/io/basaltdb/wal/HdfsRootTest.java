package io.basaltdb.wal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class HdfsRootTest extends RootContract {
  private static MiniDFSCluster hdfs;

  private final String path = "/" + UUID.randomUUID();

  @BeforeAll
  static void startHdfs(@TempDir Path directory) throws IOException {
    Configuration configuration = new HdfsConfiguration();
    // Lease recovery waits for a heartbeat.
    configuration.setInt("dfs.heartbeat.interval", 1);
    hdfs = new MiniDFSCluster.Builder(configuration, directory.toFile()).numDataNodes(3).build();
  }

  @AfterAll
  static void stopHdfs() {
    hdfs.shutdown();
  }

  @Override
  String location() {
    return hdfs.getURI() + path;
  }

  @Test
  void writesWaitWhileEveryDataNodeIsAwayAndThenGoOn() throws Exception {
    HLog log = log(true, 1 << 20);
    TestWriter writer = new TestWriter(log, 1);
    writer.write(5);
    List<MiniDFSCluster.DataNodeProperties> stopped = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      stopped.add(hdfs.stopDataNode(0));
    }
    long waiting = writer.send(2);
    Thread.sleep(1000);
    assertThat(writer.acknowledged()).isEqualTo(5);
    for (MiniDFSCluster.DataNodeProperties node : stopped) {
      hdfs.restartDataNode(node, true);
    }
    hdfs.waitActive();
    writer.await(waiting);
    writer.write(3);
    log.close();
    log.awaitStopped(Duration.ofMinutes(1));

    assertThat(failure).isNotDone();
    try (RecoveredLog recovered = recover()) {
      assertThat(TestWriter.replay(recovered, 1, 0)).isEqualTo(10);
    }
  }
}
