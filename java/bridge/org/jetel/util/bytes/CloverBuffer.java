package org.jetel.util.bytes;

/** Only a name, for the methods that a partition function must have. Records never come in this form. */
public abstract class CloverBuffer {}
