package org.pentaho.di.trans;

import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.exception.KettleXMLException;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.core.xml.XMLHandler;
import org.pentaho.di.repository.Repository;
import org.w3c.dom.Node;
import samovar.kettle.Definition;

public class TransMeta extends Definition implements VariableSpace {
  public static final String XML_TAG = "transformation";

  private Trans running;

  public TransMeta(String file) throws KettleXMLException { super(file, null); }
  public TransMeta(String file, Repository repository) throws KettleXMLException { this(file); }
  public TransMeta(Node root, Repository repository) throws KettleXMLException {
    super(null, XMLHandler.formatNode(root));
  }

  TransMeta(Trans running) {
    super(running.getFilename(), null);
    this.running = running;
  }

  public String getName() { return running == null ? getFilename() : running.getName(); }
  public String[] listParameters() { return run().listParameters(); }
  public String getParameterValue(String name) { return getVariable(name); }
  public DatabaseMeta findDatabase(String name) { return new DatabaseMeta(name, run().run()); }

  @Override
  public String getVariable(String name) { return run().getVariable(name); }

  @Override
  public String environmentSubstitute(String text) { return run().environmentSubstitute(text); }

  @Override
  public void setVariable(String name, String value) {
    if (running == null) super.setVariable(name, value);
    else running.setVariable(name, value);
  }

  private Trans run() { return running == null ? new Trans(this) : running; }
}
