package org.jetel.data;

public class Defaults {
  public static class Component {
    public static final String KEY_FIELDS_DELIMITER = ";", KEY_FIELDS_DELIMITER_REGEX = "\\s*[:;|]\\s*";
  }
}
