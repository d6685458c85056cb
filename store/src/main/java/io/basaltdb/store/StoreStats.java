package io.basaltdb.store;

/**
 * A store's size and state.
 *
 * @param fileBytes within the region's bounds, so a new daughter counts only its half
 * @param lastMajorCompactionMillis zero if there was none
 */
public record StoreStats(
    long memstoreBytes,
    long fileBytes,
    int fileCount,
    boolean compacting,
    long lastMajorCompactionMillis) {}
