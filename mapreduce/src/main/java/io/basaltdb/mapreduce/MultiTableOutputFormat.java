package io.basaltdb.mapreduce;

import com.google.protobuf.ByteString;
import io.basaltdb.client.TableName;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** Writes each mutation to the table that its key names. */
public class MultiTableOutputFormat extends TableOutputFormatBase<ImmutableBytesWritable> {
  @Override
  final Function<ImmutableBytesWritable, TableName> tables(Configuration conf) {
    Map<ByteString, TableName> names = new ConcurrentHashMap<>();
    return key ->
        names.computeIfAbsent(
            ByteString.copyFrom(key.get(), key.getOffset(), key.getLength()),
            name -> TableName.valueOf(name.toStringUtf8()));
  }
}
