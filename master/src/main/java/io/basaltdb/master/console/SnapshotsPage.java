package io.basaltdb.master.console;

import static io.basaltdb.console.Html.row;
import static io.basaltdb.console.Html.section;
import static io.basaltdb.console.Html.table;
import static io.basaltdb.console.Html.tag;

import io.basaltdb.console.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jsoup.nodes.Element;

/** The snapshots, newest first. */
final class SnapshotsPage {
  private SnapshotsPage() {}

  static Element draw(Sight sight) {
    List<Element> rows =
        sight.catalog().snapshots().values().stream()
            .sorted(
                Comparator.comparingLong(snapshot -> -snapshot.getDescription().getCreationTime()))
            .map(
                snapshot ->
                    row(
                        snapshot.getDescription().getName(),
                        snapshot.getDescription().getTable(),
                        Text.moment(snapshot.getDescription().getCreationTime()),
                        snapshot.getState().name().toLowerCase(Locale.ROOT),
                        snapshot.getPartsCount()))
            .toList();
    return tag(
        "main.live",
        section(
            "Snapshots",
            table(
                "Name, Table, Taken, State, #Regions",
                rows,
                "None. Take one in the shell: snapshot 'TABLE', 'NAME'")));
  }
}
