package io.basaltdb.regionserver.region;

import io.basaltdb.proto.CallException;

/** Back-pressure on writes. */
public interface WriteAdmission {
  /** Returns at once, or fails with REGION_TOO_BUSY if there is no room for this many bytes. */
  void admit(int bytes) throws CallException;
}
