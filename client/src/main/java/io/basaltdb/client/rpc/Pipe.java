package io.basaltdb.client.rpc;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * A socket's bytes, as they are or through TLS. It never blocks. One thread may read while another
 * writes.
 */
class Pipe {
  private final SocketChannel socket;

  Pipe(SocketChannel socket) {
    this.socket = socket;
  }

  /** Does what it can of a handshake. Returns the socket operation to wait for, or 0 when done. */
  int handshake() throws IOException {
    return 0;
  }

  /** False if the socket filled up; the call must then be repeated once it is writable. */
  boolean write(ByteBuffer bytes) throws IOException {
    socket.write(bytes);
    return !bytes.hasRemaining();
  }

  void read(ByteBuffer bytes) throws IOException {
    if (socket.read(bytes) < 0) {
      throw new EOFException("the server closed it");
    }
  }

  /** Whether a read would give more without the socket's help. */
  boolean hasUnread() {
    return false;
  }
}
