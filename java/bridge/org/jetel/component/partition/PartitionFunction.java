package org.jetel.component.partition;

import org.jetel.component.Transform;

public interface PartitionFunction extends Transform {}
