package io.basaltdb.regionserver;

import static io.basaltdb.regionserver.durable.Hosts.put;
import static io.basaltdb.regionserver.durable.Hosts.rows;
import static io.basaltdb.regionserver.durable.Hosts.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.basaltdb.proto.CallException;
import io.basaltdb.proto.ServerName;
import io.basaltdb.regionserver.durable.DurableRegion;
import io.basaltdb.regionserver.durable.Hosts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The master's commands, repeated, late and out of order. */
@Timeout(120)
final class AssignmentsTest {
  private static final ByteString NAME = spec(1, 1).info().name();

  private final OnlineRegions online = new OnlineRegions(new ServerName("here", 1, 1));
  private Hosts hosts;
  private Assignments assignments;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    hosts = new Hosts(directory);
    assignments = new Assignments(hosts.start(), online, closed -> {}, 2);
  }

  @AfterEach
  void stop() {
    assignments.abandon();
    hosts.close();
  }

  private CompletableFuture<?> open(long epoch) throws CallException {
    return assignments.open(spec(1, epoch), Duration.ZERO);
  }

  private CompletableFuture<?> close(long epoch) throws CallException {
    return assignments.close(1, epoch, Optional.empty());
  }

  @Test
  void repeatsChangeNothingAndAHigherEpochTakesOver() throws Exception {
    CompletableFuture.allOf(open(1), open(1)).get();
    DurableRegion first = online.named(NAME);
    put(first, "a");
    open(1).get();
    assertThat(online.named(NAME)).isSameAs(first);

    open(3).get();
    close(1).get();
    assertThatThrownBy(() -> open(2)).hasMessageContaining("is over");
    assertThat(rows(assignments.held(1, 3))).containsExactly("a");
    assertThatThrownBy(() -> assignments.held(1, 1)).hasMessageContaining("not open here");
  }

  @Test
  void aClosedEpochIsNeverServedAgain() throws Exception {
    close(1).get();
    assertThatThrownBy(() -> open(1)).hasMessageContaining("is over");
    CompletableFuture.allOf(open(2), close(2), close(2)).get();
    assertThatThrownBy(() -> open(2)).hasMessageContaining("is over");
    assertThat(online.all()).isEmpty();
  }

  @Test
  void servingWaitsOutTheDeadOwnersLease() throws Exception {
    long start = System.nanoTime();
    CompletableFuture<?> opening = assignments.open(spec(1, 1), Duration.ofMillis(700));
    while (online.all().isEmpty()) {
      Thread.sleep(5);
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(699));
    opening.get();
  }

  @Test
  void aMovedRegionTellsClientsWhereItWent() throws Exception {
    open(4).get();
    assignments.close(1, 4, Optional.of(new ServerName("there", 16020, 77))).get();
    assertThatThrownBy(() -> online.named(NAME))
        .hasMessageContaining("hostname=there port=16020 startCode=77. As of locationSeqNum=5.");
  }
}
