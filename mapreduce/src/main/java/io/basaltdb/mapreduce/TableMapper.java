package io.basaltdb.mapreduce;

import io.basaltdb.client.Result;
import org.apache.hadoop.mapreduce.Mapper;

/** A mapper that gets each row of a scan, with its key. */
public abstract class TableMapper<KEYOUT, VALUEOUT>
    extends Mapper<ImmutableBytesWritable, Result, KEYOUT, VALUEOUT> {}
