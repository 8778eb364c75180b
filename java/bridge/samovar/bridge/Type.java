package samovar.bridge;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.Date;

/** In the order of Type in src/data/field.hpp. Lists and maps cross as the bytes in which a column stores them. */
public enum Type {
  STRING(String.class),
  INTEGER(Long.class),
  NUMBER(Double.class),
  DECIMAL(BigDecimal.class),
  BOOLEAN(Boolean.class),
  DATE(Date.class),
  TIMESTAMP(Timestamp.class),
  BINARY(byte[].class),
  LIST(byte[].class),
  MAP(byte[].class);

  private static final Type[] ALL = values();

  /** What {@link Column#get} gives. */
  public final Class<?> valueClass;

  Type(Class<?> valueClass) {
    this.valueClass = valueClass;
  }

  public static Type of(int number) {
    return ALL[number];
  }
}
