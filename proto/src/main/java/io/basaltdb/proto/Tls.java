package io.basaltdb.proto;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** One process's key, trusted issuers and protocols, from HBase's TLS settings. Immutable. */
public final class Tls {
  public static final String CLIENT_ENABLED = "hbase.client.netty.tls.enabled";
  public static final String KEY_STORE = "hbase.rpc.tls.keystore.location";
  public static final String TRUST_STORE = "hbase.rpc.tls.truststore.location";

  private final SSLContext context;
  private final List<X509Certificate> ownCertificates = new ArrayList<>();
  private final String[] protocols;
  private final String[] cipherSuites;
  private final boolean verifyServerName;

  private Tls(Lookup settings) throws IOException, GeneralSecurityException {
    for (String key : List.of("hbase.rpc.tls.clr", "hbase.rpc.tls.ocsp")) {
      if (settings.flag(key, false)) {
        throw new IOException(
            "Basalt does not check whether certificates are revoked. Unset %s.".formatted(key));
      }
    }
    char[] password = settings.text("hbase.rpc.tls.keystore.password").toCharArray();
    KeyStore own = settings.store(KEY_STORE, "hbase.rpc.tls.keystore.type", password);
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(own, password);
    if (own != null) {
      findOwnCertificates(own);
    }
    // With no store of its own, it trusts the JDK's public authorities.
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(
        settings.store(
            TRUST_STORE,
            "hbase.rpc.tls.truststore.type",
            settings.text("hbase.rpc.tls.truststore.password").toCharArray()));
    context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    SSLParameters usual = context.getDefaultSSLParameters();
    protocols =
        settings.list(
            "hbase.rpc.tls.enabledProtocols",
            settings.list("hbase.rpc.tls.protocol", usual.getProtocols()));
    cipherSuites = settings.list("hbase.rpc.tls.ciphersuites", usual.getCipherSuites());
    verifyServerName = settings.flag("hbase.client.netty.tls.verify.server.hostname", true);
  }

  /** Empty unless {@link #CLIENT_ENABLED} is set. The function gives null for an unset key. */
  public static Optional<Tls> forClient(Function<String, @Nullable String> settings)
      throws IOException {
    return new Lookup(settings).flag(CLIENT_ENABLED, false)
        ? Optional.of(load(settings))
        : Optional.empty();
  }

  /** Reads the stores. A failure's message names the setting or the file. */
  public static Tls load(Function<String, @Nullable String> settings) throws IOException {
    try {
      Tls tls = new Tls(new Lookup(settings));
      tls.engine("", 0, true); // An unknown protocol or cipher shows now, and not at each connect.
      return tls;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException("The hbase.rpc.tls settings cannot be used: " + e.getMessage(), e);
    }
  }

  /** An engine that connects to this server, and checks that its certificate names the host. */
  public SSLEngine clientEngine(String host, int port) {
    return checkingName(engine(host, port, true), verifyServerName);
  }

  /** An engine that accepts a client. It asks for no certificate until told to. */
  public SSLEngine serverEngine(InetSocketAddress client, boolean verifyAddress) {
    return checkingName(
        engine(client.getAddress().getHostAddress(), client.getPort(), false), verifyAddress);
  }

  /** One for each key in the key store. */
  public List<X509Certificate> ownCertificates() {
    return List.copyOf(ownCertificates);
  }

  private SSLEngine engine(String host, int port, boolean client) {
    SSLEngine engine = context.createSSLEngine(host, port);
    engine.setUseClientMode(client);
    engine.setEnabledProtocols(protocols);
    engine.setEnabledCipherSuites(cipherSuites);
    return engine;
  }

  private static SSLEngine checkingName(SSLEngine engine, boolean check) {
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm(check ? "HTTPS" : null);
    engine.setSSLParameters(parameters);
    return engine;
  }

  private void findOwnCertificates(KeyStore store) throws IOException, GeneralSecurityException {
    for (String alias : Collections.list(store.aliases())) {
      Certificate certificate = store.getCertificate(alias);
      if (store.isKeyEntry(alias) && certificate instanceof X509Certificate x509) {
        ownCertificates.add(x509);
      }
    }
    if (ownCertificates.isEmpty()) {
      throw new IOException("The file under %s holds no private key.".formatted(KEY_STORE));
    }
  }

  private record Lookup(Function<String, @Nullable String> settings) {
    String text(String key) {
      return Objects.requireNonNullElse(settings.apply(key), "").strip();
    }

    /** A typing mistake must not turn a protection off. */
    boolean flag(String key, boolean fallback) throws IOException {
      return switch (text(key).toLowerCase(Locale.ROOT)) {
        case "" -> fallback;
        case "true" -> true;
        case "false" -> false;
        default ->
            throw new IOException(
                "Setting %s is '%s' but must be true or false.".formatted(key, text(key)));
      };
    }

    String[] list(String key, String[] fallback) {
      return text(key).isEmpty() ? fallback : text(key).split("\\s*,\\s*", -1);
    }

    @Nullable KeyStore store(String locationKey, String typeKey, char[] password)
        throws IOException {
      String location = text(locationKey);
      try {
        return location.isEmpty()
            ? null
            : KeyStores.read(Path.of(location), text(typeKey), password);
      } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
        throw new IOException(
            "Cannot use %s (%s): %s".formatted(location, locationKey, e.getMessage()), e);
      }
    }
  }
}
