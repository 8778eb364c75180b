package org.jetel.util.primitive;

import java.util.Objects;
import java.util.Properties;

public class TypedProperties extends Properties {
  private static final long serialVersionUID = 1;

  public String getStringProperty(String name) { return getProperty(name); }
  public String getStringProperty(String name, String otherwise) { return getProperty(name, otherwise); }
  public Integer getIntProperty(String name) {
    return getProperty(name) == null ? null : Integer.valueOf(getProperty(name));
  }
  public Integer getIntProperty(String name, int otherwise) {
    return Integer.valueOf(getProperty(name, "" + otherwise));
  }
  public Boolean getBooleanProperty(String name) {
    return getProperty(name) == null ? null : Boolean.valueOf(getProperty(name));
  }
  public Boolean getBooleanProperty(String name, boolean otherwise) {
    return Boolean.valueOf(getProperty(name, "" + otherwise));
  }
  public Long getLongProperty(String name) {
    return getProperty(name) == null ? null : Long.valueOf(getProperty(name));
  }
  public Double getDoubleProperty(String name) {
    return getProperty(name) == null ? null : Double.valueOf(getProperty(name));
  }

  @Override
  public String getProperty(String name, String otherwise) {
    return Objects.requireNonNullElse(getProperty(name), otherwise);
  }
}
