package org.jetel.component.normalize;

import samovar.clover.OneToOne;

public abstract class DataRecordNormalize extends OneToOne implements RecordNormalize {}
