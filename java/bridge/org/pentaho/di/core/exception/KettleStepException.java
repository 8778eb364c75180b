package org.pentaho.di.core.exception;

public class KettleStepException extends KettleException {
  private static final long serialVersionUID = 1;

  public KettleStepException() {}
  public KettleStepException(String message) { super(message); }
  public KettleStepException(Throwable cause) { super(cause); }
  public KettleStepException(String message, Throwable cause) { super(message, cause); }
}
