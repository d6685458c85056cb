package io.basaltdb.client;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The way to one cluster, for a whole program to share. Thread-safe. It connects at its first call.
 */
public final class Connection implements Closeable {
  private static final Map<ClientSettings, Cluster> SHARED = new HashMap<>();

  final Cluster cluster;

  /** The writers that closing must flush. */
  final Set<BufferedMutator> unflushed = ConcurrentHashMap.newKeySet();

  private final Configuration conf;

  Connection(Iterable<Map.Entry<String, String>> settings, boolean shared) throws IOException {
    conf = settings instanceof Configuration own ? own : new Configuration(settings);
    cluster =
        shared ? sharedCluster(ClientSettings.of(conf)) : new Cluster(ClientSettings.of(conf));
  }

  private static synchronized Cluster sharedCluster(ClientSettings settings) throws IOException {
    Cluster cluster = SHARED.get(settings);
    if (cluster == null) {
      cluster = new Cluster(settings);
      SHARED.put(settings, cluster);
    }
    return cluster;
  }

  /** For the classes that are made from a configuration. They never close it. */
  static Connection shared(Iterable<Map.Entry<String, String>> conf) throws IOException {
    return new Connection(conf, true);
  }

  public Configuration getConfiguration() {
    return conf;
  }

  public HTable getTable(TableName name) {
    return new HTable(name, this);
  }

  public HTable getTable(String name) {
    return getTable(TableName.valueOf(name));
  }

  public AsyncTable getAsyncTable(TableName name) {
    return new AsyncTable(cluster, name);
  }

  public HBaseAdmin getAdmin() {
    return new HBaseAdmin(this);
  }

  public RegionLocator getRegionLocator(TableName name) {
    return new RegionLocator(cluster, name);
  }

  public BufferedMutator getBufferedMutator(TableName name) {
    return getBufferedMutator(new BufferedMutatorParams(name));
  }

  public BufferedMutator getBufferedMutator(BufferedMutatorParams params) {
    return new BufferedMutator(this, params);
  }

  public boolean isClosed() {
    return cluster.isClosed();
  }

  /** Flushes buffered writes, then fails the calls that are still in flight. */
  @Override
  public void close() throws IOException {
    IOException first = null;
    try {
      for (BufferedMutator mutator : unflushed) {
        try {
          mutator.close();
        } catch (IOException e) {
          if (first == null) {
            first = e;
          } else {
            first.addSuppressed(e);
          }
        }
      }
    } finally {
      cluster.close();
    }
    if (first != null) {
      throw first;
    }
  }
}
