package org.jetel.component;

public interface RecordFilter {}
