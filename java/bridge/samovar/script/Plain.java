package samovar.script;

/** A value that is one of JavaScript's own there: a number or a string, not an object of Java. */
record Plain(Object value) {
  static Object ifPrimitive(Class<?> declared, Object value) {
    return declared.isPrimitive() ? new Plain(value) : value;
  }

  @Override
  public String toString() {
    return value.toString();
  }
}
