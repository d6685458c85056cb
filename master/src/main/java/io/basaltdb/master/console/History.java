package io.basaltdb.master.console;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/** The last day of frames, coarser as they age. Threads: any. */
final class History {
  static final Duration PERIOD = Duration.ofSeconds(2);
  private static final int FRAMES = 90;

  /** How far back a chart looks. */
  enum Span {
    MINUTES("3 minutes", 1),
    HOUR("1 hour", 20),
    DAY("1 day", 24);

    private final String label;

    /** How many frames of the span before make one of this. */
    private final int joins;

    Span(String label, int joins) {
      this.label = label;
      this.joins = joins;
    }

    String label() {
      return label;
    }
  }

  private final Map<Span, List<Frame>> frames = new EnumMap<>(Span.class);

  /** For each span, the newest frames of the one before that it does not hold yet. */
  private final Map<Span, List<Frame>> unjoined = new EnumMap<>(Span.class);

  synchronized void add(Frame frame) {
    Frame finer = frame;
    for (Span span : Span.values()) {
      List<Frame> waiting = of(unjoined, span);
      waiting.add(finer);
      if (waiting.size() < span.joins) {
        return;
      }
      finer = span.joins == 1 ? finer : Frame.join(waiting);
      waiting.clear();
      List<Frame> kept = of(frames, span);
      kept.add(finer);
      if (kept.size() > FRAMES) {
        kept.remove(0);
      }
    }
  }

  /** Oldest first; the last may be shorter than the rest, so that it reaches the present. */
  synchronized List<Frame> frames(Span span) {
    List<Frame> rest = new ArrayList<>();
    for (Span finer : EnumSet.range(Span.MINUTES, span)) {
      rest.addAll(0, of(unjoined, finer));
    }
    List<Frame> all = new ArrayList<>(of(frames, span));
    if (!rest.isEmpty()) {
      all.add(Frame.join(rest));
    }
    return all.subList(Math.max(0, all.size() - FRAMES), all.size());
  }

  Frame latest() {
    List<Frame> recent = frames(Span.MINUTES);
    return recent.isEmpty() ? Frame.of(0, 0, List.of()) : recent.get(recent.size() - 1);
  }

  private static List<Frame> of(Map<Span, List<Frame>> lists, Span span) {
    return lists.computeIfAbsent(span, unused -> new ArrayList<>());
  }
}
