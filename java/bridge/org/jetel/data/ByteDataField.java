package org.jetel.data;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jetel.metadata.DataFieldMetadata;

public class ByteDataField extends DataField {
  public ByteDataField(DataFieldMetadata metadata) { super(metadata); }

  public byte[] getByteArray() { return getValue(); }
  public byte getByte(int index) { return getValue()[index]; }
  public void setValue(byte[] bytes) { setValue((Object) bytes); }
  public String toString(String charset) { return isNull() ? "" : new String(getValue(), Charset.forName(charset)); }

  @Override public byte[] getValue() { return (byte[]) held(); }
  @Override public String toString() { return toString("ISO-8859-1"); }
  @Override protected Object parsed(String text) { return text.getBytes(StandardCharsets.ISO_8859_1); }
  @Override protected Object zero() { return new byte[0]; }

  @Override
  protected Object fitted(Object value) {
    if (value instanceof byte[] bytes) return bytes.clone();
    throw metadata.facts.unfit(value);
  }
}
