package io.basaltdb.mapreduce;

import io.basaltdb.client.Result;

/** Passes each row on. */
public class IdentityTableMapper extends TableMapper<ImmutableBytesWritable, Result> {}
