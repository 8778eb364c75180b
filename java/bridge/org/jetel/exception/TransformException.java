package org.jetel.exception;

public class TransformException extends JetelException {
  private static final long serialVersionUID = 1;

  public TransformException(String message) { super(message); }
  public TransformException(Throwable cause) { super(cause.toString(), cause); }
  public TransformException(String message, Throwable cause) { super(message, cause); }
  public TransformException(String message, int record, int field) { this(message, null, record, field); }

  public TransformException(String message, Throwable cause, int record, int field) {
    super(message + " (record " + record + ", field " + field + ")", cause);
  }
}
