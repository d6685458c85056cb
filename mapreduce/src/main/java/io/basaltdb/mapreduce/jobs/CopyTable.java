package io.basaltdb.mapreduce.jobs;

import static java.util.Objects.requireNonNull;

import io.basaltdb.client.Admin;
import io.basaltdb.client.Bytes;
import io.basaltdb.client.HBaseAdmin;
import io.basaltdb.client.HColumnDescriptor;
import io.basaltdb.client.HConstants;
import io.basaltdb.client.HRegionInfo;
import io.basaltdb.client.HTableDescriptor;
import io.basaltdb.client.NamespaceDescriptor;
import io.basaltdb.client.Scan;
import io.basaltdb.client.TableName;
import io.basaltdb.mapreduce.HBaseConfiguration;
import io.basaltdb.mapreduce.TableInputFormatBase;
import io.basaltdb.mapreduce.TableMapReduceUtil;
import io.basaltdb.mapreduce.TableOutputFormatBase;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The copytable command. */
@Command(
    sortOptions = false,
    description =
        "Copies a table within a cluster or between two, either of which may be HBase. A missing target is created with the source's schema and split points.",
    footer = {
      "",
      "A CLUSTER is hosts:port:/znode. To bring a table over from HBase:",
      "  basalt copytable --source.adr=zk1,zk2:2181:/hbase customers"
    })
final class CopyTable extends BulkJob {
  @Parameters(paramLabel = "TABLE")
  private String table = "";

  @Option(
      names = "--source.adr",
      paramLabel = "CLUSTER",
      description = "Reads there, not from the configured cluster.")
  private @Nullable String sourceCluster;

  @Option(
      names = "--peer.adr",
      paramLabel = "CLUSTER",
      description = "Writes there, not to the configured cluster.")
  private @Nullable String targetCluster;

  @Option(names = "--new.name", paramLabel = "TABLE", description = "The name of the copy.")
  private @Nullable String newName;

  @Option(
      names = "--families",
      paramLabel = "OLD[:NEW],...",
      description = "Copies only these, and may rename them.")
  private String families = "";

  @Option(names = "--startrow", paramLabel = "ROW")
  private String startRow = "";

  @Option(names = "--stoprow", paramLabel = "ROW")
  private String stopRow = "";

  @Option(names = "--starttime", paramLabel = "MILLIS")
  private long startTime;

  @Option(names = "--endtime", paramLabel = "MILLIS")
  private long endTime = Long.MAX_VALUE;

  @Option(names = "--versions", paramLabel = "N", description = "Of each column; all if not given.")
  private int versions = HConstants.ALL_VERSIONS;

  @Option(names = "--all.cells", description = "Copies delete markers and deleted cells too.")
  private boolean raw;

  @Option(names = "--batch", paramLabel = "CELLS", description = "Per write.")
  private int batch = -1;

  @Option(names = "--cacheRow", paramLabel = "ROWS", description = "Per read.")
  private int caching = -1;

  @Override
  void configure(Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    TableName target = TableName.valueOf(Objects.requireNonNullElse(newName, table));
    conf.set(RewriteRows.RENAMES, families);
    Map<byte[], byte[]> renames = RewriteRows.renames(conf);
    Scan scan =
        new Scan()
            .withStartRow(Bytes.toBytesBinary(startRow))
            .withStopRow(Bytes.toBytesBinary(stopRow))
            .setTimeRange(startTime, endTime)
            .readVersions(versions)
            .setRaw(raw)
            .setBatch(batch)
            .setCaching(caching)
            .setCacheBlocks(false)
            .setAllowPartialResults(true);
    renames.keySet().forEach(scan::addFamily);
    prepareTarget(
        new HBaseAdmin(HBaseConfiguration.createClusterConf(conf, sourceCluster)),
        new HBaseAdmin(
            HBaseConfiguration.createClusterConf(
                conf, targetCluster, TableOutputFormatBase.OUTPUT_CONF_PREFIX)),
        target,
        renames);
    if (sourceCluster != null) {
      conf.set(TableInputFormatBase.QUORUM_ADDRESS, sourceCluster);
    }
    if (targetCluster != null) {
      conf.set(TableOutputFormatBase.QUORUM_ADDRESS, targetCluster);
    }
    TableMapReduceUtil.initTableMapperJob(table, scan, RewriteRows.class, null, null, job);
    RestoringOutput.use(job, target.getNameAsString());
  }

  private void prepareTarget(Admin from, Admin to, TableName target, Map<byte[], byte[]> renames)
      throws IOException {
    HTableDescriptor source = from.getTableDescriptor(TableName.valueOf(table));
    requireFamilies(source, renames.keySet());
    if (target.equals(source.getTableName())
        && renames.entrySet().stream()
            .allMatch(names -> Arrays.equals(names.getKey(), names.getValue()))
        && from.getClusterStatus().getClusterId().equals(to.getClusterStatus().getClusterId())) {
      throw new IllegalArgumentException(
          "That would copy "
              + table
              + " onto itself. Give --new.name, --source.adr or --peer.adr.");
    }
    HTableDescriptor copy = describeCopy(source, target, renames);
    if (to.tableExists(target)) {
      requireFamilies(to.getTableDescriptor(target), copy.getFamiliesKeys());
      return;
    }
    String namespace = target.getNamespaceAsString();
    if (Arrays.stream(to.listNamespaceDescriptors())
        .noneMatch(existing -> existing.getName().equals(namespace))) {
      to.createNamespace(NamespaceDescriptor.create(namespace).build());
    }
    byte[][] splitKeys =
        from.getRegions(source.getTableName()).stream()
            .skip(1)
            .map(HRegionInfo::getStartKey)
            .toArray(byte[][]::new);
    to.createTable(copy, splitKeys);
    System.err.println(
        "Created table " + target + " with " + (splitKeys.length + 1) + " region(s)");
  }

  private static HTableDescriptor describeCopy(
      HTableDescriptor source, TableName name, Map<byte[], byte[]> renames) {
    HTableDescriptor copy = new HTableDescriptor(name, source);
    if (!renames.isEmpty()) {
      source.getFamiliesKeys().forEach(copy::removeFamily);
      renames.forEach(
          (old, renamed) -> {
            if (!copy.hasFamily(renamed)) {
              copy.addFamily(new HColumnDescriptor(renamed, requireNonNull(source.getFamily(old))));
            }
          });
    }
    // These need code or servers that the target may lack, or would refuse the copy's own writes.
    source
        .getValues()
        .forEach(
            (key, value) -> {
              if (key.toLowerCase(Locale.ROOT).startsWith("coprocessor$")
                  || (key.equals("REGION_REPLICATION") && !value.equals("1"))
                  || (key.equals("READONLY") && source.isReadOnly())) {
                copy.setValue(key, null);
                System.err.println("Not copied: " + key + " = " + value);
              }
            });
    return copy;
  }
}
