package io.basaltdb.mapreduce;

import io.basaltdb.client.Mutation;
import org.apache.hadoop.mapreduce.Reducer;

/** A reducer whose output values are written to a table. */
public abstract class TableReducer<KEYIN, VALUEIN, KEYOUT>
    extends Reducer<KEYIN, VALUEIN, KEYOUT, Mutation> {}
