package io.basaltdb.bench;

import static io.basaltdb.bench.measure.Line.expect;
import static io.basaltdb.bench.measure.Rows.family;
import static io.basaltdb.bench.measure.Rows.key;
import static io.basaltdb.bench.measure.Rows.qualifier;
import static io.basaltdb.bench.measure.Rows.value;

import io.basaltdb.bench.measure.Driver;
import io.basaltdb.bench.measure.Job;
import io.basaltdb.bench.measure.Line;
import io.basaltdb.bench.measure.Line.Call;
import io.basaltdb.bench.measure.Meter;
import io.basaltdb.bench.measure.Plan;
import io.basaltdb.bench.measure.Rows;
import io.basaltdb.client.Configuration;
import io.basaltdb.client.Connection;
import io.basaltdb.client.ConnectionFactory;
import io.basaltdb.client.Get;
import io.basaltdb.client.HBaseConfiguration;
import io.basaltdb.client.Put;
import io.basaltdb.client.Table;
import io.basaltdb.client.TableName;
import java.util.List;

/** The point lines through Basalt's own client, on the main table that the stock client loaded. */
public final class OwnClientSuite implements Driver.Suite {
  @Override
  public void run(Job job, Meter meter) throws Exception {
    Plan plan = job.plan();
    Configuration configuration = HBaseConfiguration.create();
    job.clientSettings().forEach(configuration::set);
    try (Connection connection = ConnectionFactory.createConnection(configuration);
        Table table = connection.getTable(TableName.valueOf(Rows.MAIN_TABLE))) {
      Call get =
          random ->
              expect(
                  Rows.COLUMNS,
                  table.get(new Get(key(random.nextInt(plan.rows())))).size(),
                  "cells");
      Call put =
          random -> {
            int row = random.nextInt(plan.rows());
            int column = random.nextInt(Rows.COLUMNS);
            table.put(
                new Put(key(row))
                    .addColumn(
                        family(), qualifier(column), value(row, column, 1 + random.nextInt(1000))));
          };
      for (Line line :
          List.of(
              new Line("client/get", Line.POINT_THREADS, () -> get),
              new Line("client/put", Line.POINT_THREADS, () -> put))) {
        if (plan.selects(line.name())) {
          meter.measure(List.of(line), plan.window(), plan.window());
        }
      }
    }
  }
}
