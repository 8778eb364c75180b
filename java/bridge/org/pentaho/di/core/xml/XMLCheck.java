package org.pentaho.di.core.xml;

import java.io.InputStream;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.exception.KettleXMLException;

public class XMLCheck {
  public static boolean isXMLWellFormed(InputStream xml) throws KettleException {
    try {
      XMLHandler.loadXMLFile(xml);
      return true;
    } catch (KettleXMLException malformed) {
      throw new KettleException(malformed.getCause());
    }
  }
}
