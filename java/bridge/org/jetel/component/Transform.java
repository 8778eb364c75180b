package org.jetel.component;

/**
 * The versions of Clover give `transform` and its like different result types, so no interface here declares them. They
 * are found by name, and so are their partners such as `transformOnError`.
 */
public interface Transform {
  int ALL = Integer.MAX_VALUE, OK = 0, SKIP = -1, STOP = -2, ERROR = -2;
}
