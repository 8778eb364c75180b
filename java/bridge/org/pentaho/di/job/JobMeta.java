package org.pentaho.di.job;

import org.pentaho.di.core.exception.KettleXMLException;
import org.pentaho.di.repository.Repository;
import samovar.kettle.Definition;

public class JobMeta extends Definition {
  public static final String XML_TAG = "job";

  public JobMeta(String file, Repository repository) throws KettleXMLException { super(file, null); }
}
