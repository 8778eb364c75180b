package org.pentaho.di.repository;

/** Always null. Children are found as a job entry finds them. */
public interface Repository {}
