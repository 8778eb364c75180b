package org.jetel.component.denormalize;

import samovar.clover.OneToOne;

public abstract class DataRecordDenormalize extends OneToOne implements RecordDenormalize {}
