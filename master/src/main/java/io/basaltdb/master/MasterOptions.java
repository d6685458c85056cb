package io.basaltdb.master;

import io.basaltdb.master.plan.SplitPlanner;
import io.basaltdb.proto.Tls;
import io.basaltdb.server.Settings;
import io.basaltdb.server.security.ServerTls;
import io.basaltdb.server.zk.Znodes;
import java.time.Duration;
import java.util.Optional;

/** The master's settings, read at the start so that a backup's bad value shows at once. */
record MasterOptions(
    Znodes znodes,
    Optional<Tls> tls,
    Duration lease,
    Duration settling,
    SplitPlanner splits,
    Duration balancerPeriod,
    Duration janitorPeriod) {

  static MasterOptions from(Settings settings) {
    // In one process, no earlier server can still be running and no other will join.
    boolean alone = settings.standalone();
    return new MasterOptions(
        Znodes.from(settings),
        ServerTls.from(settings).map(ServerTls::client),
        alone ? Duration.ZERO : settings.getMillis("basalt.lease.millis", Duration.ofSeconds(2)),
        alone
            ? Duration.ZERO
            : settings.getMillis(
                "hbase.master.wait.on.regionservers.interval", Duration.ofMillis(1_500)),
        new SplitPlanner(
            settings.getBytes("hbase.hregion.max.filesize", 10L << 30),
            settings.getBytes("hbase.increasing.policy.initial.size", 256L << 20),
            settings.getInt("basalt.split.calls.per.second", 5_000, 1, Integer.MAX_VALUE)),
        settings.getMillis("hbase.balancer.period", Duration.ofSeconds(30)),
        settings.getMillis("hbase.master.cleaner.interval", Duration.ofSeconds(1)));
  }
}
