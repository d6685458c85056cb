package io.basaltdb.server.security;

import io.basaltdb.server.Settings;
import io.basaltdb.server.StartException;
import java.net.InetAddress;

/** Keeps a listener from facing a network that nobody has vouched for. */
public final class Exposure {
  private static final String TRUSTED = "basalt.network.trusted";

  private Exposure() {}

  /** {@code key} is the setting that gave the address. */
  public static void check(Settings settings, String key, InetAddress address) {
    if (!address.isLoopbackAddress()
        && !settings.getBoolean(TRUSTED, false)
        && !ServerTls.mutual(settings)) {
      throw new StartException(
          ("%s=%s would let anyone on the network read and delete all data. Turn on mutual TLS"
                  + " (%s=true with a key store and a trust store, and no plaintext or anonymous clients;"
                  + " see docs/security.md), or set %s=true if everyone who can reach this machine may do that.")
              .formatted(key, settings.get(key, ""), ServerTls.ENABLED, TRUSTED));
    }
  }
}
