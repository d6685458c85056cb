package io.basaltdb.client;

/** Two values. */
public record Pair<A, B>(A first, B second) {
  public static <A, B> Pair<A, B> newPair(A first, B second) {
    return new Pair<>(first, second);
  }

  public A getFirst() {
    return first;
  }

  public B getSecond() {
    return second;
  }
}
