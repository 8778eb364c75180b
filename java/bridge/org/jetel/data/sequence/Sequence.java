package org.jetel.data.sequence;

import org.jetel.exception.ComponentNotReadyException;

public interface Sequence {
  long nextValueLong();
  long currentValueLong();
  void reset();

  default int nextValueInt() { return Math.toIntExact(nextValueLong()); }
  default int currentValueInt() { return Math.toIntExact(currentValueLong()); }
  default String nextValueString() { return Long.toString(nextValueLong()); }
  default String currentValueString() { return Long.toString(currentValueLong()); }
  default void resetValue() { reset(); }
  default boolean isInitialized() { return true; }
  default void init() throws ComponentNotReadyException {}
  default void free() {}
}
