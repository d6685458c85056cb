package io.basaltdb.mapreduce;

import io.basaltdb.client.Mutation;
import org.apache.hadoop.io.Writable;

/** Writes each mutation that it gets. */
public class IdentityTableReducer extends TableReducer<Writable, Mutation, Writable> {}
