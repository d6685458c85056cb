package io.basaltdb.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltdb.proto.Tls;
import io.basaltdb.server.Settings;
import io.basaltdb.server.StartException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** No test here opens a port. */
class ExposureTest {
  private static final Settings WIDE = Settings.of(Map.of(Settings.BIND_ADDRESS, "0.0.0.0"));
  private static final Settings MUTUAL = WIDE.with(ServerTls.ENABLED, "true");

  @Test
  void aWideAddressNeedsMutualTlsOrTrust() {
    for (Settings open :
        List.of(
            WIDE,
            MUTUAL.with(ServerTls.CLIENT_AUTH, "WANT"),
            MUTUAL.with(ServerTls.PLAINTEXT, "true"))) {
      assertThatThrownBy(() -> open.listenAddress("host", "port", 0))
          .isInstanceOf(StartException.class)
          .hasMessageContainingAll(
              "basalt.bind.address=0.0.0.0", ServerTls.ENABLED, "basalt.network.trusted=true");
    }
    for (Settings safe : List.of(MUTUAL, WIDE.with("basalt.network.trusted", "true"))) {
      assertThat(safe.listenAddress("host", "port", 0).getAddress().isAnyLocalAddress()).isTrue();
    }
  }

  @Test
  void halfASetUpIsRefused() {
    assertThatThrownBy(() -> ServerTls.from(MUTUAL)).hasMessageContaining(Tls.KEY_STORE);
    Settings keyed = MUTUAL.with(Tls.KEY_STORE, "absent.p12");
    assertThatThrownBy(() -> ServerTls.from(keyed)).hasMessageContaining(Tls.TRUST_STORE);
    assertThatThrownBy(() -> ServerTls.from(keyed.with(Tls.TRUST_STORE, "absent.p12")))
        .hasMessageContainingAll("absent.p12", "missing");
    assertThatThrownBy(() -> Access.enabled(WIDE.with("hbase.security.authorization", "true")))
        .hasMessageContaining("needs mutual TLS");
  }
}
