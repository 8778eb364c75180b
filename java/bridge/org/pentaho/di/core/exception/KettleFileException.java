package org.pentaho.di.core.exception;

public class KettleFileException extends KettleException {
  private static final long serialVersionUID = 1;

  public KettleFileException() {}
  public KettleFileException(String message) { super(message); }
  public KettleFileException(Throwable cause) { super(cause); }
  public KettleFileException(String message, Throwable cause) { super(message, cause); }
}
