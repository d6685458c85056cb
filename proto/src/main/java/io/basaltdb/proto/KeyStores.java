package io.basaltdb.proto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads keys and certificates from PKCS12, JKS and PEM files. */
final class KeyStores {
  private static final Pattern PEM_BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

  private KeyStores() {}

  /** An empty type is told from the content. */
  static KeyStore read(Path file, String type, char[] password)
      throws IOException, GeneralSecurityException {
    if (!Files.isReadable(file)) {
      throw new IOException("it is missing, or this user may not read it");
    }
    byte[] bytes = Files.readAllBytes(file);
    String text = new String(bytes, ISO_8859_1);
    KeyStore store;
    if (type.equalsIgnoreCase("PEM") || (type.isEmpty() && PEM_BLOCK.matcher(text).find())) {
      store = fromPem(text, password);
    } else {
      // The JDK's PKCS12 reader takes JKS too.
      store = KeyStore.getInstance(type.isEmpty() ? "PKCS12" : type);
      store.load(new ByteArrayInputStream(bytes), password.length == 0 ? null : password);
    }
    if (store.size() == 0) {
      throw new IOException("it holds no certificate, or none that can be read without a password");
    }
    return store;
  }

  private static KeyStore fromPem(String text, char[] password)
      throws IOException, GeneralSecurityException {
    List<Certificate> certificates = new ArrayList<>();
    PKCS8EncodedKeySpec key = null;
    for (Matcher block = PEM_BLOCK.matcher(text); block.find(); ) {
      String label = block.group(1);
      if (label.equals("CERTIFICATE")) {
        certificates.add(
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(decode(block))));
      } else if (label.equals("PRIVATE KEY")) {
        key = new PKCS8EncodedKeySpec(decode(block));
      } else if (label.endsWith("PRIVATE KEY")) {
        throw new IOException(
            "its key is not plain PKCS#8. Convert it: openssl pkcs8 -topk8 -nocrypt");
      }
    }
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (Certificate certificate : certificates) {
      store.setCertificateEntry("certificate" + store.size(), certificate);
    }
    if (key != null && !certificates.isEmpty()) {
      KeyFactory keys = KeyFactory.getInstance(certificates.get(0).getPublicKey().getAlgorithm());
      store.setKeyEntry(
          "key", keys.generatePrivate(key), password, certificates.toArray(Certificate[]::new));
    }
    return store;
  }

  private static byte[] decode(Matcher block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }
}
