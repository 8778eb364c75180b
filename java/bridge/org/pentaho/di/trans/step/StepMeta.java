package org.pentaho.di.trans.step;

public class StepMeta {
  private final String name;
  private final int copies;
  private final boolean hasErrorHop;

  public StepMeta(String name, int copies, boolean hasErrorHop) {
    this.name = name;
    this.copies = copies;
    this.hasErrorHop = hasErrorHop;
  }

  public String getName() { return name; }
  public int getCopies() { return copies; }
  public boolean isDoingErrorHandling() { return hasErrorHop; }
}
