package io.basaltdb.bench.measure;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a client process is told: the plan, and the running server to try it on. */
public record Job(
    Plan plan,
    Map<String, String> clientSettings,
    long serverPid,
    int masterPort,
    String dataDirectory,
    String outputDirectory,
    @Nullable String profilerLibrary)
    implements Serializable {}
