package io.basaltdb.master.console;

import static io.basaltdb.console.Html.link;
import static io.basaltdb.console.Html.row;
import static io.basaltdb.console.Html.section;
import static io.basaltdb.console.Html.table;
import static io.basaltdb.console.Html.tag;

import io.basaltdb.console.CallTable;
import io.basaltdb.console.Html;
import io.basaltdb.console.LineChart;
import io.basaltdb.console.Request;
import io.basaltdb.console.Text;
import io.basaltdb.console.WebPort;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.catalog.TableEntry;
import io.basaltdb.master.plan.RegionUsage;
import io.basaltdb.master.plan.ServerStatus;
import io.basaltdb.proto.Printable;
import io.basaltdb.proto.ServerName;
import io.basaltdb.server.rpc.ClusterDirectory;
import io.basaltdb.server.wire.ClusterWire.ReportResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;

/** The first page: health, load, servers and tables. */
final class OverviewPage {
  private final History history;
  private final WebPort web;
  private final ServerName self;
  private final ClusterDirectory directory;

  OverviewPage(History history, WebPort web, ServerName self, ClusterDirectory directory) {
    this.history = history;
    this.web = web;
    this.self = self;
    this.directory = directory;
  }

  Element draw(Request request, Sight sight) {
    History.Span span = request.choice("span", History.Span.class);
    List<Frame> frames = history.frames(span);
    return tag(
        "main.live",
        sight.health().verdict().toHtml(),
        tag(
            "div.controls",
            Html.switcher(request, "span", History.Span.class, History.Span::label)),
        tag("div.pair", rateChart(frames), latencyChart(frames)),
        section(
                "Tables",
                table(
                    "Table, State, Families, #Regions, #Size, #Reads/s, #Writes/s",
                    tables(sight),
                    "There is no table yet. Create one in the shell."))
            .id("tables"),
        section(
                "Servers",
                table(
                    "Server, Role, Started, #Regions, #Size, #Calls/s, #Heap",
                    servers(sight),
                    "None."))
            .id("servers"),
        section("Calls in the last " + span.label(), CallTable.of(Frame.methodsOf(frames)))
            .id("calls"));
  }

  private static Element rateChart(List<Frame> frames) {
    return LineChart.draw(
        "Rate per second",
        endMillis(frames),
        Text::count,
        series("reads", frames, frame -> frame.perSecond(Frame.Kind.READS)),
        series("writes", frames, frame -> frame.perSecond(Frame.Kind.WRITES)));
  }

  private static Element latencyChart(List<Frame> frames) {
    return LineChart.draw(
        "Latency of calls",
        endMillis(frames),
        Text::seconds,
        series("median", frames, frame -> frame.latencies().quantileSeconds(0.5)),
        series("99%", frames, frame -> frame.latencies().quantileSeconds(0.99)));
  }

  private static LineChart.Series series(
      String name, List<Frame> frames, Function<Frame, Double> value) {
    return new LineChart.Series(name, frames.stream().map(value).toList());
  }

  private static List<Long> endMillis(List<Frame> frames) {
    return frames.stream().map(Frame::endMillis).toList();
  }

  private List<Element> tables(Sight sight) {
    Frame now = history.latest();
    List<Element> rows = new ArrayList<>();
    for (TableEntry table : sight.catalog().tables().values()) {
      Collection<RegionEntry> regions = sight.catalog().regionsOf(table.name());
      long sizeBytes =
          regions.stream().mapToLong(region -> sight.cluster().usage(region).sizeBytes()).sum();
      rows.add(
          row(
              TablePage.linkTo(table.name()),
              table.state().name().toLowerCase(Locale.ROOT),
              table.schema().families().stream()
                  .map(family -> Printable.of(family.name()))
                  .collect(Collectors.joining(", ")),
              regions.size(),
              table.online() ? Text.size(sizeBytes) : "",
              Text.count(now.perSecond(new Frame.Series(table.name(), Frame.Kind.READS))),
              Text.count(now.perSecond(new Frame.Series(table.name(), Frame.Kind.WRITES)))));
    }
    return rows;
  }

  private List<Element> servers(Sight sight) {
    List<Element> rows = new ArrayList<>(List.of(withoutLoad(self, "master")));
    try {
      directory.backupMasters().forEach(backup -> rows.add(withoutLoad(backup, "backup master")));
    } catch (IOException e) {
      rows.add(
          row(
              "",
              tag("span.bad", "ZooKeeper does not list the backup masters"),
              "",
              "",
              "",
              "",
              ""));
    }
    new TreeMap<>(sight.cluster().servers())
        .forEach((name, status) -> rows.add(regionServer(name, status)));
    sight
        .deadServers()
        .forEach(dead -> rows.add(withoutLoad(dead, tag("span.bad", "region server, gone"))));
    return rows;
  }

  private static Element withoutLoad(ServerName server, Object role) {
    return row(server.address(), role, Text.moment(server.startCode()), "", "", "", "");
  }

  private Element regionServer(ServerName name, ServerStatus status) {
    ReportResponse report = status.report();
    Collection<RegionUsage> regions = status.regions().values();
    return row(
        report.getInfoPort() > 0
            ? link(web.url(name.host(), report.getInfoPort()), name.address())
            : name.address(),
        status.answering()
            ? "region server" + (status.draining() ? ", stopping" : "")
            : tag("span.bad", "region server, silent"),
        Text.moment(name.startCode()),
        regions.size(),
        Text.size(regions.stream().mapToLong(RegionUsage::sizeBytes).sum()),
        Text.count(regions.stream().mapToDouble(RegionUsage::callsPerSecond).sum()),
        Text.size((long) report.getUsedHeapMb() << 20)
            + " of "
            + Text.size((long) report.getMaxHeapMb() << 20));
  }
}
