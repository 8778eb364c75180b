package org.pentaho.di.core.row;

public class RowMeta extends RowMetaInterface {}
