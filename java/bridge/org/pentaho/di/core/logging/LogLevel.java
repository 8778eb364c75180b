package org.pentaho.di.core.logging;

/** In the order of LogLevel in src/base/log.hpp. */
public enum LogLevel {
  NOTHING, ERROR, MINIMAL, BASIC, DETAILED, DEBUG, ROWLEVEL;

  public int getLevel() { return ordinal(); }
}
