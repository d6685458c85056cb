package io.basaltdb.bench.measure;

import static io.basaltdb.bench.measure.Line.check;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's core workloads, in the order that YCSB recommends: the two that insert come last. */
public final class Ycsb {
  public static final String TABLE = "usertable";

  private static final int MAIN_ROWS_PER_RECORD = 10;
  private static final List<Mix> MIXES =
      List.of(
          new Mix("a", "zipfian", 0.5, 0.5, 0, 0, 0),
          new Mix("b", "zipfian", 0.95, 0.05, 0, 0, 0),
          new Mix("c", "zipfian", 1, 0, 0, 0, 0),
          new Mix("f", "zipfian", 0.5, 0, 0, 0, 0.5),
          new Mix("d", "latest", 0.95, 0, 0.05, 0, 0),
          new Mix("e", "zipfian", 0, 0, 0.05, 0.95, 0));

  private record Mix(
      String letter,
      String distribution,
      double read,
      double update,
      double insert,
      double scan,
      double readModifyWrite) {}

  /** A column and its value. */
  public static final class Field {
    public final byte[] name;
    public final byte[] value;

    public Field(byte[] name, byte[] value) {
      this.name = name;
      this.value = value;
    }
  }

  /** One thread's way to {@link #TABLE}. */
  public interface Records {
    List<Field> read(byte[] key) throws IOException;

    void scan(byte[] startKey, int limit, Consumer<List<Field>> each) throws IOException;

    void write(byte[] key, List<Field> fields) throws IOException;
  }

  private final Plan plan;
  private final Meter meter;
  private final Callable<Records> opener;
  private final int records;

  public Ycsb(Plan plan, Meter meter, Callable<Records> opener) {
    this.plan = plan;
    this.meter = meter;
    this.opener = opener;
    this.records = plan.rows() / MAIN_ROWS_PER_RECORD;
    Measurements.setProperties(new Properties());
  }

  /** Inserts the records one by one, and tells whether that succeeded. */
  public boolean load(Meter.Task afterwards) throws WorkloadException {
    CoreWorkload workload = workload(MIXES.get(0));
    AtomicInteger left = new AtomicInteger(records);
    Callable<Boolean> loader =
        () -> {
          var binding = new YcsbBinding(opener.call());
          while (left.getAndDecrement() > 0) {
            check(workload.doInsert(binding, null), "an insert");
          }
          return true;
        };
    return meter.measureOnce(
        "ycsb/load",
        records,
        () -> Meter.inParallel(Collections.nCopies(Line.POINT_THREADS, loader)),
        afterwards);
  }

  /** Measures each selected workload as a line named by the prefix and its letter. */
  public void run(String prefix) throws WorkloadException {
    for (Mix mix : MIXES) {
      CoreWorkload workload = workload(mix);
      Line line =
          new Line(
              prefix + mix.letter(),
              Line.POINT_THREADS,
              () -> {
                var binding = new YcsbBinding(opener.call());
                return random -> check(workload.doTransaction(binding, null), "an operation");
              });
      meter.measure(line, plan.window().dividedBy(2));
    }
  }

  private CoreWorkload workload(Mix mix) throws WorkloadException {
    Properties properties = new Properties();
    Map.of(
            "recordcount", records,
            "operationcount", records,
            "requestdistribution", mix.distribution(),
            "readproportion", mix.read(),
            "updateproportion", mix.update(),
            "insertproportion", mix.insert(),
            "scanproportion", mix.scan(),
            "readmodifywriteproportion", mix.readModifyWrite(),
            "maxscanlength", 100)
        .forEach((name, setting) -> properties.setProperty(name, setting.toString()));
    CoreWorkload workload = new CoreWorkload();
    workload.init(properties);
    return workload;
  }
}
