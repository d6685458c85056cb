package io.basaltdb.mapreduce;

import io.basaltdb.client.Mutation;
import io.basaltdb.client.Result;
import io.basaltdb.client.Serialization;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serializer;

/** Lets mutations and Results cross the shuffle and lie in sequence files. */
public final class TableSerialization
    implements org.apache.hadoop.io.serializer.Serialization<Object> {
  private static final String KEY = "io.serializations";

  /** Adds this to the configuration's serializations. */
  public static void register(Configuration conf) {
    Set<String> names = new LinkedHashSet<>(conf.getTrimmedStringCollection(KEY));
    names.add(TableSerialization.class.getName());
    conf.setStrings(KEY, names.toArray(String[]::new));
  }

  @Override
  public boolean accept(Class<?> type) {
    return type == Result.class || Mutation.class.isAssignableFrom(type);
  }

  @Override
  public Serializer<Object> getSerializer(Class<Object> type) {
    return new Serializer<>() {
      private OutputStream out = OutputStream.nullOutputStream();

      @Override
      public void open(OutputStream stream) {
        out = stream;
      }

      @Override
      public void serialize(Object value) throws IOException {
        if (value instanceof Result result) {
          Serialization.write(result, out);
        } else {
          Serialization.write((Mutation) value, out);
        }
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  @Override
  public Deserializer<Object> getDeserializer(Class<Object> type) {
    return new Deserializer<>() {
      private InputStream in = InputStream.nullInputStream();

      @Override
      public void open(InputStream stream) {
        in = stream;
      }

      @Override
      public Object deserialize(Object reusable) throws IOException {
        return type.isAssignableFrom(Result.class)
            ? Serialization.readResult(in)
            : Serialization.readMutation(in);
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }
}
