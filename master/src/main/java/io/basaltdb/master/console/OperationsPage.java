package io.basaltdb.master.console;

import static io.basaltdb.console.Html.row;
import static io.basaltdb.console.Html.section;
import static io.basaltdb.console.Html.table;
import static io.basaltdb.console.Html.tag;

import io.basaltdb.console.Text;
import io.basaltdb.master.catalog.Catalog;
import io.basaltdb.master.catalog.RegionEntry;
import io.basaltdb.master.plan.Completions;
import io.basaltdb.master.wire.CatalogWire.Procedure;
import io.basaltdb.proto.ServerName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jsoup.nodes.Element;

/** What the master is doing, and what it has lately been asked to do. */
final class OperationsPage {
  private static final int LISTED = 100;

  private OperationsPage() {}

  static Element draw(Sight sight) {
    List<Element> running =
        sight.runningOperations().stream().limit(LISTED).map(OperationsPage::describe).toList();
    List<Element> finished =
        sight.catalog().procedures().descendingMap().values().stream()
            .filter(Procedure::hasFinishedMillis)
            .limit(LISTED)
            .map(OperationsPage::describe)
            .toList();
    String headings = "Operation, Asked, #Took, Outcome";
    return tag(
        "main.live",
        section("Running operations", table(headings, running, "None.")).id("running"),
        section(
            "Regions in transition",
            table("Table, Keys, Server, State", transitions(sight.catalog()), "None.")),
        section("Finished lately", table(headings, finished, "None.")).id("finished"));
  }

  static String state(RegionEntry region) {
    String state = region.publicState().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    if (region.status().hasFailure()) {
      return state + ": " + region.status().getFailure().getMessage();
    }
    if (region.splitting() || region.merging()) {
      return state + (region.splitting() ? ", splitting" : ", merging");
    }
    return state
        + region.destination().map(server -> ", moving to " + server.address()).orElse("")
        + (region.status().getUnclean() ? ", recovering" : "");
  }

  private static List<Element> transitions(Catalog catalog) {
    return catalog.tables().values().stream()
        .flatMap(
            table ->
                catalog.regionsOf(table.name()).stream()
                    .filter(
                        region ->
                            !Completions.atRest(table, region) || region.status().hasFailure()))
        .limit(LISTED)
        .map(
            region ->
                row(
                    TablePage.linkTo(region.info().table()),
                    Text.range(region.info().startKey(), region.info().endKey()),
                    Optional.ofNullable(region.server()).map(ServerName::address).orElse(""),
                    state(region)))
        .toList();
  }

  private static Element describe(Procedure procedure) {
    boolean finished = procedure.hasFinishedMillis();
    long endMillis = finished ? procedure.getFinishedMillis() : System.currentTimeMillis();
    return row(
        procedure.getDescription(),
        Text.moment(procedure.getSubmittedMillis()),
        Text.count((double) (endMillis - procedure.getSubmittedMillis()) / 1000) + " s",
        procedure.hasFailure()
            ? tag("span.bad", procedure.getFailure())
            : finished ? "done" : "running");
  }
}
