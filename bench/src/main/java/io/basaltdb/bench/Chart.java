package io.basaltdb.bench;

import io.basaltdb.bench.measure.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws Basalt's server CPU per call as a share of HBase's: a bar for each group or main line. */
final class Chart {
  private static final String SEPARATE_LINES = "(point|load|shape|ycsb)/.*";
  private static final String MEDIAN_GROUPS =
      "(scan|filter|comparator|cell|write|family|large|admin)/.*";
  private static final int LABEL_WIDTH = 220;
  private static final int HBASE_WIDTH = 400;
  private static final double LONGEST_BAR = 1.25;
  private static final int ROW_HEIGHT = 18;
  private static final int TOP = 48;
  private static final int WIDTH = 780;

  private Chart() {}

  static String svg(Comparison comparison) {
    Map<String, List<Double>> bars = new LinkedHashMap<>();
    for (Outcome outcome : comparison.shown()) {
      String line = outcome.line();
      double ratio = comparison.ratio(line, Figure.SERVER_CPU);
      if (Double.isFinite(ratio) && line.matches(SEPARATE_LINES + "|" + MEDIAN_GROUPS)) {
        String label =
            line.matches(SEPARATE_LINES) ? line : line.replaceFirst("/.*", "/* (median)");
        bars.computeIfAbsent(label, unused -> new ArrayList<>()).add(ratio);
      }
    }
    int height = TOP + (bars.size() + 1) * ROW_HEIGHT;
    var out =
        new StringBuilder(
            format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>%n<rect width='100%%' height='100%%' fill='white'/>%n",
                WIDTH, height));
    out.append(
        text(
            WIDTH / 2,
            18,
            "middle",
            "Basalt's server CPU per call as a share of HBase's (shorter is better)"));
    for (double share : new double[] {0.25, 0.5, 1}) {
      int x = LABEL_WIDTH + length(share);
      out.append(format("<path d='M%d %dV%d' stroke='#bbb'/>%n", x, TOP - 6, height - 10));
      out.append(text(x, TOP - 10, "middle", share == 1 ? "HBase" : Report.ratio(share)));
    }
    int y = TOP;
    for (Map.Entry<String, List<Double>> bar : bars.entrySet()) {
      double ratio = bar.getValue().stream().sorted().toList().get(bar.getValue().size() / 2);
      out.append(text(LABEL_WIDTH - 8, y + 11, "end", bar.getKey()));
      out.append(
          format(
              "<rect x='%d' y='%d' width='%d' height='13' fill='%s'/>%n",
              LABEL_WIDTH, y, length(ratio), ratio > 1 ? "#b4462d" : "#3d6a8c"));
      out.append(text(LABEL_WIDTH + length(ratio) + 5, y + 11, "start", Report.ratio(ratio)));
      y += ROW_HEIGHT;
    }
    return out.append("</svg>\n").toString();
  }

  private static int length(double share) {
    return (int) Math.round(Math.min(share, LONGEST_BAR) * HBASE_WIDTH);
  }

  private static String text(int x, int y, String anchor, String content) {
    return format("<text x='%d' y='%d' text-anchor='%s'>%s</text>%n", x, y, anchor, content);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on this class path.
  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
