package org.jetel.component.denormalize;

import org.jetel.component.Transform;

public interface RecordDenormalize extends Transform {}
