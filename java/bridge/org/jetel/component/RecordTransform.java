package org.jetel.component;

public interface RecordTransform extends Transform {}
