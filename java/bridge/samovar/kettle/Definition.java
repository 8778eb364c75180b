package samovar.kettle;

import java.util.LinkedHashMap;
import java.util.Map;
import org.pentaho.di.core.Const;

/** A job or a transformation before it runs. Its file is read when it starts. */
public class Definition {
  final String file, xml;
  final Map<String, String> parameters = new LinkedHashMap<>();

  protected Definition(String file, String xml) {
    this.file = file;
    this.xml = xml;
  }

  public String getFilename() { return file; }
  public void setParameterValue(String name, String value) { parameters.put(name, Const.nullToEmpty(value)); }
  public void setVariable(String name, String value) { setParameterValue(name, value); }
  /** Parameters count from the start of the run. */
  public void activateParameters() {}
}
