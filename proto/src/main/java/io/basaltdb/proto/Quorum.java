package io.basaltdb.proto;

/**
 * A value of {@code hbase.zookeeper.quorum}: {@code host[:port],...[/chroot]}. A chroot only puts
 * the cluster's znodes further down, so it goes in front of their paths.
 *
 * @param chroot empty, or a path with no slash at its end
 */
public record Quorum(String hosts, String chroot) {
  public static Quorum parse(String text) {
    int slash = text.indexOf('/');
    return slash < 0
        ? new Quorum(text, "")
        : new Quorum(
            text.substring(0, slash), text.substring(slash).strip().replaceFirst("/$", ""));
  }
}
