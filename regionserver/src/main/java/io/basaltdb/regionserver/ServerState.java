package io.basaltdb.regionserver;

import io.basaltdb.console.Health;
import io.basaltdb.console.Text;
import io.basaltdb.proto.ServerName;
import io.basaltdb.regionserver.console.ServerConsole;
import io.basaltdb.regionserver.durable.DurableRegion;
import java.util.List;
import java.util.Optional;

/** A region server's state, as its console shows it. */
record ServerState(Membership membership) implements ServerConsole.Subject {
  @Override
  public ServerName name() {
    return membership.name();
  }

  @Override
  public Health health() {
    Optional<Tenure> tenure = membership.tenureIfAny().filter(Tenure::leased);
    if (tenure.isEmpty()) {
      return new Health(
          false, "Not in the cluster. Check that ZooKeeper and the root directory are reachable.");
    }
    String serving = "Serving " + Text.counted(regions().size(), "region") + ".";
    return tenure
        .get()
        .host()
        .logTrouble()
        .map(trouble -> new Health(false, serving + " " + trouble + "."))
        .orElseGet(() -> new Health(true, serving));
  }

  @Override
  public List<DurableRegion> regions() {
    return membership.tenureIfAny().map(tenure -> tenure.online().all()).orElse(List.of());
  }
}
