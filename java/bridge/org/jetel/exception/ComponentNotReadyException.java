package org.jetel.exception;

import org.jetel.graph.Node;

public class ComponentNotReadyException extends Exception {
  private static final long serialVersionUID = 1;

  public ComponentNotReadyException(String message) { super(message); }
  public ComponentNotReadyException(Exception cause) { super(cause); }
  public ComponentNotReadyException(String message, Exception cause) { super(message, cause); }
  public ComponentNotReadyException(Node node, String message) { super(message); }
  public ComponentNotReadyException(Node node, Exception cause) { super(cause); }
  public ComponentNotReadyException(Node node, String message, Exception cause) { super(message, cause); }
}
