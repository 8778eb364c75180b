package org.jetel.component;

public interface RecordGenerate extends Transform {}
