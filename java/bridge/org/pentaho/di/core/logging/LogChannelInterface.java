package org.pentaho.di.core.logging;

import org.pentaho.di.core.Const;
import samovar.bridge.Host;

public class LogChannelInterface {
  private final Host host;
  private final LogLevel shown;

  public LogChannelInterface(Host host) {
    this.host = host;
    shown = LogLevel.values()[((Long) host.call("logLevel")).intValue()];
  }

  public LogLevel getLogLevel() { return shown; }
  public boolean isBasic() { return shows(LogLevel.BASIC); }
  public boolean isDetailed() { return shows(LogLevel.DETAILED); }
  public boolean isDebug() { return shows(LogLevel.DEBUG); }
  public boolean isRowLevel() { return shows(LogLevel.ROWLEVEL); }
  public void logError(String text) { write(LogLevel.ERROR, text); }
  public void logError(String text, Throwable thrown) { logError(text + "\n" + Const.getStackTracker(thrown).strip()); }
  public void logMinimal(String text) { write(LogLevel.MINIMAL, text); }
  public void logBasic(String text) { write(LogLevel.BASIC, text); }
  public void logDetailed(String text) { write(LogLevel.DETAILED, text); }
  public void logDebug(String text) { write(LogLevel.DEBUG, text); }
  public void logRowlevel(String text) { write(LogLevel.ROWLEVEL, text); }

  private boolean shows(LogLevel level) { return level.compareTo(shown) <= 0; }

  private void write(LogLevel level, String text) {
    if (shows(level)) host.call("log", level.ordinal(), String.valueOf(text));
  }
}
