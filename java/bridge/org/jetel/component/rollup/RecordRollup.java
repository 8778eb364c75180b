package org.jetel.component.rollup;

import org.jetel.component.Transform;

public interface RecordRollup extends Transform {}
