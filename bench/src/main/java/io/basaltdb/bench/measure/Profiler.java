package io.basaltdb.bench.measure;

import io.basaltdb.testkit.ChildProcess;
import java.nio.file.Path;

/** Attaches async-profiler to the server, if the job names it, for one line at a time. */
final class Profiler {
  private Profiler() {}

  static void start(Job job) {
    command(job, "start,event=cpu,interval=2ms");
  }

  static void stop(Job job, String line) {
    Path stacks = Path.of(job.outputDirectory(), line.replace('/', '-') + ".collapsed");
    command(job, "stop,collapsed,file=" + stacks);
  }

  private static void command(Job job, String command) {
    if (job.profilerLibrary() != null) {
      var jcmd =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
              Long.toString(job.serverPid()),
              "JVMTI.agent_load",
              job.profilerLibrary(),
              '"' + command + '"');
      ChildProcess.start(jcmd, Path.of(job.outputDirectory(), "profiler.log"))
          .awaitSuccess(ChildProcess.PATIENCE);
    }
  }
}
