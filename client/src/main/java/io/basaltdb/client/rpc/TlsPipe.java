package io.basaltdb.client.rpc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;

/**
 * A pipe through TLS. Reading and writing share nothing but the engine, which allows both at once.
 */
final class TlsPipe extends Pipe {
  private static final int BUFFER_BYTES = 128 << 10;

  private final SSLEngine engine;
  private final ByteBuffer received = ByteBuffer.allocate(BUFFER_BYTES);

  /** Large enough for all that {@link #received} can hold. */
  private final ByteBuffer decrypted = ByteBuffer.allocate(2 * BUFFER_BYTES).flip();

  private final ByteBuffer encrypted = ByteBuffer.allocate(BUFFER_BYTES).flip();

  TlsPipe(SocketChannel socket, SSLEngine engine) throws IOException {
    super(socket);
    this.engine = engine;
    engine.beginHandshake();
  }

  @Override
  int handshake() throws IOException {
    while (true) {
      if (!super.write(encrypted)) {
        return SelectionKey.OP_WRITE;
      }
      switch (engine.getHandshakeStatus()) {
        case NEED_TASK -> engine.getDelegatedTask().run();
        case NEED_WRAP -> encrypt(ByteBuffer.allocate(0));
        case NEED_UNWRAP, NEED_UNWRAP_AGAIN -> {
          if (!decryptOne()) {
            int before = received.position();
            super.read(received);
            if (received.position() == before) {
              return SelectionKey.OP_READ;
            }
          }
        }
        case FINISHED, NOT_HANDSHAKING -> {
          return 0;
        }
      }
    }
  }

  @Override
  boolean write(ByteBuffer bytes) throws IOException {
    while (!encrypted.hasRemaining() || super.write(encrypted)) {
      if (!bytes.hasRemaining()) {
        return true;
      }
      encrypt(bytes);
    }
    return false;
  }

  private void encrypt(ByteBuffer bytes) throws IOException {
    SSLEngineResult result = engine.wrap(bytes, encrypted.clear());
    encrypted.flip();
    if (result.getStatus() != Status.OK || (result.bytesProduced() == 0 && bytes.hasRemaining())) {
      throw new IOException("its TLS session has ended");
    }
  }

  @Override
  void read(ByteBuffer bytes) throws IOException {
    if (!decrypted.hasRemaining()) {
      super.read(received);
      while (decryptOne()) {
        if (engine.getHandshakeStatus() == HandshakeStatus.NEED_TASK) {
          engine.getDelegatedTask().run();
        }
      }
    }
    int count = Math.min(bytes.remaining(), decrypted.remaining());
    bytes.put(decrypted.array(), decrypted.position(), count);
    decrypted.position(decrypted.position() + count);
  }

  /** False if no whole record is there. */
  private boolean decryptOne() throws IOException {
    int start = decrypted.hasRemaining() ? decrypted.position() : 0;
    decrypted
        .position(decrypted.hasRemaining() ? decrypted.limit() : 0)
        .limit(decrypted.capacity());
    received.flip();
    int consumed = engine.unwrap(received, decrypted).bytesConsumed();
    received.compact();
    decrypted.flip().position(start);
    return consumed > 0;
  }

  @Override
  boolean hasUnread() {
    return decrypted.hasRemaining();
  }
}
