package org.jetel.data.parser;

import java.nio.ByteBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Properties;
import org.jetel.data.DataRecord;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.exception.JetelException;
import org.jetel.metadata.DataRecordMetadata;

public interface TypeSelector {
  /** Returns how many bytes `choose` needs to see. */
  int init(DataRecordMetadata[] kinds, Properties attributes) throws ComponentNotReadyException;
  int choose(ByteBuffer start, CharsetDecoder decoder) throws JetelException;
  void presentRecord(DataRecord record);
  void finish();
}
