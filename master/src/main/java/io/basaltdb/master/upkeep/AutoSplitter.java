package io.basaltdb.master.upkeep;

import com.google.protobuf.ByteString;
import io.basaltdb.client.rpc.Futures;
import io.basaltdb.master.admin.AdminContext;
import io.basaltdb.master.admin.Operation;
import io.basaltdb.master.admin.RegionOperations;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.plan.SplitPlanner;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the splits that {@link SplitPlanner} asks for. */
public record AutoSplitter(AdminContext master, SplitPlanner planner) implements Chore.Task {
  private static final Logger LOG = LoggerFactory.getLogger(AutoSplitter.class);

  @Override
  public void run() {
    for (SplitPlanner.Split split : planner.plan(master.catalog(), master.servers().view())) {
      try {
        start(split.region(), split.byLoad());
      } catch (IOException e) {
        LOG.info("{} cannot split now: {}", split.region().info(), e.getMessage());
      }
    }
  }

  private void start(RegionEntry region, boolean byLoad) throws IOException {
    Optional<ByteString> row =
        Futures.await(master.servers().link(region.owner()).findSplitRow(region, byLoad));
    if (row.isPresent()) {
      Operation split = RegionOperations.split(region.info().specifier(), row.get());
      Futures.await(master.keeper().submit(split::apply));
      LOG.info("Splitting {}, which is too {}", region.info(), byLoad ? "busy" : "large");
    }
  }
}
