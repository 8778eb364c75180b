package org.pentaho.di.core;

import java.io.File;

/** Kettle's file is an object of Apache VFS. Here it is a File, whose text is also its path. */
public class ResultFile {
  private final File file;

  ResultFile(String path) { file = new File(path); }

  public File getFile() { return file; }
}
