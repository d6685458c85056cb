package io.basaltdb.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Hands out free loopback ports. They lie below the range that the kernel gives to outgoing
 * connections, so that a restarted server finds its port still free.
 */
public final class Ports {
  private static final int FIRST = 17_000;
  private static final int COUNT = 15_000;

  private static int cursor = ThreadLocalRandom.current().nextInt(COUNT);

  private Ports() {}

  public static synchronized int free() {
    for (int attempt = 0; attempt < COUNT; attempt++) {
      cursor = (cursor + 1) % COUNT;
      if (canBind(FIRST + cursor)) {
        return FIRST + cursor;
      }
    }
    throw new IllegalStateException("No free loopback port from " + FIRST + " on");
  }

  private static boolean canBind(int port) {
    try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException inUse) {
      return false;
    }
  }
}
