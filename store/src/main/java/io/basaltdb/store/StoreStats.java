package io.basaltdb.store;

/**
 * A store's size and state.
 *
 * @param fileBytes of rows and nonces, of which a new daughter counts only its half
 * @param fileCount those that hold rows
 * @param lastMajorCompactionMillis zero if there was none
 */
public record StoreStats(
    long memstoreBytes,
    long fileBytes,
    int fileCount,
    boolean compacting,
    long lastMajorCompactionMillis) {}
