package io.basaltdb.client;

import java.io.IOException;

/** No ZooKeeper server of the quorum answered. */
public class ZooKeeperConnectionException extends IOException {
  private static final long serialVersionUID = 1L;

  public ZooKeeperConnectionException(String message) {
    super(message);
  }
}
