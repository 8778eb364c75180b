package org.pentaho.di.core.database;

import samovar.bridge.Host;

/** A connection of the transformation. */
public class DatabaseMeta {
  private final String name;
  final Host run;

  public DatabaseMeta(String name, Host run) {
    this.name = name;
    this.run = run;
  }

  public String getName() { return name; }
}
