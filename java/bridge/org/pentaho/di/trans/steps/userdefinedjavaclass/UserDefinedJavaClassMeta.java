package org.pentaho.di.trans.steps.userdefinedjavaclass;

import org.pentaho.di.trans.step.StepMetaInterface;

/** The step's options. */
public class UserDefinedJavaClassMeta implements StepMetaInterface {
  private final boolean clearsFields;

  public UserDefinedJavaClassMeta(boolean clearsFields) { this.clearsFields = clearsFields; }

  public boolean isClearingResultFields() { return clearsFields; }

  /** A line of the step's table of fields. */
  public static class FieldInfo {
    public final String name;
    public final int type, length, precision;

    public FieldInfo(String name, int type, int length, int precision) {
      this.name = name;
      this.type = type;
      this.length = length;
      this.precision = precision;
    }
  }
}
