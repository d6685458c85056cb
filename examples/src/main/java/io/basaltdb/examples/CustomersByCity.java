package io.basaltdb.examples;

import io.basaltdb.client.Admin;
import io.basaltdb.client.Bytes;
import io.basaltdb.client.Connection;
import io.basaltdb.client.ConnectionFactory;
import io.basaltdb.client.HColumnDescriptor;
import io.basaltdb.client.HTableDescriptor;
import io.basaltdb.client.Put;
import io.basaltdb.client.Result;
import io.basaltdb.client.Scan;
import io.basaltdb.client.TableName;
import io.basaltdb.mapreduce.HBaseConfiguration;
import io.basaltdb.mapreduce.ImmutableBytesWritable;
import io.basaltdb.mapreduce.TableMapReduceUtil;
import io.basaltdb.mapreduce.TableMapper;
import io.basaltdb.mapreduce.TableReducer;
import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * A MapReduce job that counts the customers of each city into a summary table. Its arguments are
 * Hadoop's options, then the two tables if they are not customers and customers_by_city.
 */
@SuppressWarnings("SameNameButDifferent") // Hadoop calls both a mapper's and a reducer's Context.
public final class CustomersByCity extends Configured implements Tool {
  private static final byte[] ADDRESS = Bytes.toBytes("address");
  private static final byte[] CITY = Bytes.toBytes("city");
  private static final byte[] SUMMARY = Bytes.toBytes("summary");
  private static final byte[] CUSTOMERS = Bytes.toBytes("customers");

  /** Emits a one for each customer's city. */
  public static final class Cities extends TableMapper<Text, LongWritable> {
    private static final LongWritable ONE = new LongWritable(1);

    @Override
    protected void map(ImmutableBytesWritable row, Result customer, Context context)
        throws IOException, InterruptedException {
      byte[] city = customer.getValue(ADDRESS, CITY);
      if (city != null && city.length > 0) {
        context.write(new Text(city), ONE);
      }
    }
  }

  /** Writes a row for each city. */
  public static final class Totals
      extends TableReducer<Text, LongWritable, ImmutableBytesWritable> {
    @Override
    protected void reduce(Text city, Iterable<LongWritable> counts, Context context)
        throws IOException, InterruptedException {
      long total = 0;
      for (LongWritable count : counts) {
        total += count.get();
      }
      Put put = new Put(city.copyBytes()).addColumn(SUMMARY, CUSTOMERS, Bytes.toBytes(total));
      context.write(new ImmutableBytesWritable(put.getRow()), put);
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    String input = args.length > 0 ? args[0] : "customers";
    TableName output = TableName.valueOf(args.length > 1 ? args[1] : input + "_by_city");
    try (Connection connection = ConnectionFactory.createConnection(getConf());
        Admin admin = connection.getAdmin()) {
      if (!admin.tableExists(output)) {
        admin.createTable(new HTableDescriptor(output).addFamily(new HColumnDescriptor(SUMMARY)));
      }
    }
    Job job = Job.getInstance(getConf(), "customers by city");
    Scan scan = new Scan().addColumn(ADDRESS, CITY).setCacheBlocks(false);
    TableMapReduceUtil.initTableMapperJob(
        input, scan, Cities.class, Text.class, LongWritable.class, job);
    job.setCombinerClass(LongSumReducer.class);
    TableMapReduceUtil.initTableReducerJob(output.getNameAsString(), Totals.class, job);
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(HBaseConfiguration.create(), new CustomersByCity(), args));
  }
}
