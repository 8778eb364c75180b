package org.jetel.component.normalize;

import org.jetel.component.Transform;

public interface RecordNormalize extends Transform {}
