package io.basaltdb.server.security;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.wire.AccessWire.Permission.Action;
import io.basaltdb.proto.wire.AccessWire.UserPermission;
import io.basaltdb.server.wire.ClusterWire.GrantList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every right that has been granted. Immutable; each change gives a higher version. */
public final class Grants {
  public static final Grants NONE = new Grants(0, List.of());

  /** One user's actions on exactly one scope. */
  public record Grant(String user, Scope scope, Set<Action> actions) {
    public static Grant fromWire(UserPermission wire) {
      Set<Action> actions = EnumSet.noneOf(Action.class);
      actions.addAll(Scope.actionsOf(wire.getPermission()));
      return new Grant(wire.getUser().toStringUtf8(), Scope.of(wire.getPermission()), actions);
    }

    public UserPermission toWire() {
      return UserPermission.newBuilder()
          .setUser(ByteString.copyFromUtf8(user))
          .setPermission(scope.toWire(actions))
          .build();
    }
  }

  private final long version;
  private final List<Grant> all;
  private final Map<String, List<Grant>> byUser;

  private Grants(long version, List<Grant> all) {
    this.version = version;
    this.all = all;
    this.byUser = all.stream().collect(Collectors.groupingBy(Grant::user));
  }

  public static Grants fromWire(GrantList wire) {
    return of(wire.getVersion(), wire.getGrantsList());
  }

  public static Grants of(long version, List<UserPermission> all) {
    return new Grants(version, all.stream().map(Grant::fromWire).toList());
  }

  public GrantList toWire() {
    return GrantList.newBuilder()
        .setVersion(version)
        .addAllGrants(all.stream().map(Grant::toWire).toList())
        .build();
  }

  public long version() {
    return version;
  }

  public List<Grant> all() {
    return all;
  }

  public List<Grant> of(String user) {
    return byUser.getOrDefault(user, List.of());
  }

  /** A copy of what the user holds on exactly this scope. */
  public Set<Action> actions(String user, Scope scope) {
    Set<Action> actions = EnumSet.noneOf(Action.class);
    of(user).stream()
        .filter(grant -> grant.scope.equals(scope))
        .forEach(grant -> actions.addAll(grant.actions));
    return actions;
  }

  /** Replaces what the user holds on the grant's scope. With no action, nothing is left. */
  public Grants with(Grant grant) {
    Stream<Grant> others =
        all.stream().filter(old -> !(old.user.equals(grant.user) && old.scope.equals(grant.scope)));
    return new Grants(
        version + 1,
        Stream.concat(others, Stream.of(grant).filter(fresh -> !fresh.actions.isEmpty())).toList());
  }

  public Grants without(Predicate<Scope> gone) {
    List<Grant> kept = all.stream().filter(grant -> !gone.test(grant.scope)).toList();
    return kept.size() == all.size() ? this : new Grants(version + 1, kept);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Grants grants && version == grants.version && all.equals(grants.all);
  }

  @Override
  public int hashCode() {
    return all.hashCode();
  }
}
