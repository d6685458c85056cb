package io.basaltdb.server.rpc;

import io.basaltdb.proto.ServerName;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What clients without ZooKeeper ask about the cluster. Threads: pool threads, which may wait. */
public interface ClusterDirectory {
  String clusterId() throws IOException;

  /** The active master, which also serves hbase:meta. */
  Optional<ServerName> activeMaster() throws IOException;

  List<ServerName> backupMasters() throws IOException;

  /** Servers that offer this service. Clients drop their seeds for these. */
  List<ServerName> bootstrapNodes() throws IOException;
}
