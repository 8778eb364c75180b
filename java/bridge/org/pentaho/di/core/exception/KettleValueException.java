package org.pentaho.di.core.exception;

public class KettleValueException extends KettleException {
  private static final long serialVersionUID = 1;

  public KettleValueException() {}
  public KettleValueException(String message) { super(message); }
  public KettleValueException(Throwable cause) { super(cause); }
  public KettleValueException(String message, Throwable cause) { super(message, cause); }
}
