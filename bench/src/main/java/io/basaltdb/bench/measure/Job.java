package io.basaltdb.bench.measure;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a client process is told: the plan, and the running server to try it on.
 *
 * @param reference HBase's outcomes, which set the offered rates; empty on HBase's own turn
 */
public record Job(
    Plan plan,
    List<Outcome> reference,
    Map<String, String> clientSettings,
    long serverPid,
    int masterPort,
    String dataDirectory,
    String outputDirectory,
    @Nullable String profilerLibrary)
    implements Serializable {}
