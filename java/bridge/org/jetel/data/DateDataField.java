package org.jetel.data;

import java.util.Date;
import org.jetel.metadata.DataFieldMetadata;

public class DateDataField extends DataField {
  public DateDataField(DataFieldMetadata metadata) { super(metadata); }

  public Date getDate() { return getValue(); }
  public void setValue(long millis) { setValue(new Date(millis)); }

  @Override public Date getValue() { return (Date) held(); }
  @Override protected Object parsed(String text) { return metadata.facts.parse(text); }
  @Override protected Object zero() { return 0L; }

  @Override
  protected Object fitted(Object value) {
    if (value instanceof Date date) return new Date(date.getTime());
    if (value instanceof Number millis) return new Date(millis.longValue());
    throw metadata.facts.unfit(value);
  }

  @Override
  public String toString() {
    return isNull() || (metadata.getFormatStr() == null && !metadata.facts.isVersion4) ? super.toString()
        : metadata.facts.spelling().format(held());
  }
}
