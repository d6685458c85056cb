package io.basaltdb.client;

/** Whether a condition held, and the new cells of any Increment or Append that it guarded. */
public record CheckAndMutateResult(boolean isSuccess, Result result) {
  public Result getResult() {
    return result;
  }
}
