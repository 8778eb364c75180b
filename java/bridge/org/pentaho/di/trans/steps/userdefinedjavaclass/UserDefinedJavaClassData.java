package org.pentaho.di.trans.steps.userdefinedjavaclass;

import java.util.Map;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.trans.step.StepDataInterface;

public class UserDefinedJavaClassData implements StepDataInterface {
  public RowMetaInterface inputRowMeta, outputRowMeta;
  /** By tag: a parameter's text, and the name of an info or target step. */
  public Map<String, String> parameterMap, infoMap, targetMap;
}
