package samovar.jdbc;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/** One column of a result: what it stores, and which getter gives its values unchanged. */
final class ResultColumn {
  /** In the order of Storage in src/connect/database/columns.hpp. */
  enum Storage {
    TEXT,
    PADDED_TEXT,
    INTEGER,
    DECIMAL,
    REAL,
    MONEY,
    BOOLEAN,
    BITS,
    YEAR,
    DAY,
    TIME,
    TIMESTAMP,
    ZONED_TIMESTAMP,
    ANY_TIME,
    BINARY,
    OTHER
  }

  private enum Getter {
    STRING,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    BOOLEAN,
    BYTES,
    DAY,
    TIME,
    TIMESTAMP,
    INSTANT
  }

  private static final int ORACLE_FLOAT = 100;
  private static final int ORACLE_DOUBLE = 101;
  private static final int ORACLE_ZONED = -101;
  private static final int ORACLE_LOCAL_ZONED = -102;
  private static final int ORACLE_FLOATING_SCALE = -127;
  private static final int SQL_SERVER_ZONED = -155;
  /** What drivers give as the precision of a number that declares none. */
  private static final int UNDECLARED_DIGITS = 126;

  private static final int UNSIGNED_BIGINT_DIGITS = 20;

  /** Wall times are read as UTC's, which has no gaps. The run's own zone is applied afterwards. */
  private final Calendar utc = new GregorianCalendar(TimeZone.getTimeZone("UTC"));

  private final int index;
  private final String name;
  private Storage storage;
  private Getter getter;
  private int length = -1;
  private int scale = -1;

  private ResultColumn(ResultSetMetaData columns, int index, Product product) throws SQLException {
    this.index = index;
    // Kettle's choice. A few drivers then give a column's own name in place of its alias.
    String given = product == Product.MYSQL ? columns.getColumnLabel(index) : columns.getColumnName(index);
    if (given == null || given.isBlank()) given = "Field" + index;
    name = product == Product.HIVE ? given.replaceFirst("^\\w+\\.(?=\\w+$)", "") : given;
    classify(columns, product);
    boolean isPlain = getter == Getter.LONG || getter == Getter.BOOLEAN || getter == Getter.BYTES;
    if (product.sendsText() && !isPlain) getter = Getter.STRING;
  }

  static ResultColumn[] of(ResultSetMetaData columns, Product product) throws SQLException {
    ResultColumn[] all = new ResultColumn[columns.getColumnCount()];
    for (int i = 0; i < all.length; i++) all[i] = new ResultColumn(columns, i + 1, product);
    return all;
  }

  static void describe(ResultColumn[] columns, Reply reply) {
    reply.mark(Reply.COLUMNS);
    reply.add(columns.length);
    for (ResultColumn column : columns) {
      reply.add(column.name);
      reply.add(column.storage.ordinal());
      reply.add(column.length);
      reply.add(column.scale);
    }
    reply.endItem();
  }

  void read(ResultSet rows, Reply reply) throws SQLException {
    switch (getter) {
      case STRING -> reply.add(rows.getString(index));
      case BYTES -> reply.add(rows.getBytes(index));
      case LONG -> {
        long value = rows.getLong(index);
        if (value == 0 && rows.wasNull()) reply.addNull();
        else reply.add(value);
      }
      case FLOAT -> {
        float value = rows.getFloat(index);
        reply.add(rows.wasNull() ? null : Float.toString(value));
      }
      case DOUBLE -> {
        double value = rows.getDouble(index);
        reply.add(rows.wasNull() ? null : Double.toString(value));
      }
      case BOOLEAN -> {
        boolean value = rows.getBoolean(index);
        reply.add(rows.wasNull() ? null : value ? "true" : "false");
      }
      case DECIMAL -> {
        BigDecimal value = rows.getBigDecimal(index);
        reply.add(value == null ? null : value.toPlainString());
      }
      case DAY -> addTime(rows.getDate(index, utc), reply);
      case TIME -> addTime(rows.getTime(index, utc), reply);
      case TIMESTAMP -> addTime(rows.getTimestamp(index, utc), reply);
      case INSTANT -> addTime(rows.getTimestamp(index), reply);
    }
  }

  private void addTime(Date value, Reply reply) {
    if (value == null) {
      reply.addNull();
      return;
    }
    long millis = value.getTime();
    int nanos = value instanceof Timestamp time ? time.getNanos() : Math.floorMod(millis, 1000) * 1_000_000;
    reply.addTime(millis, nanos, getter != Getter.TIME, getter != Getter.DAY, getter == Getter.INSTANT);
  }

  private void classify(ResultSetMetaData columns, Product product) throws SQLException {
    int type = columns.getColumnType(index);
    String typeName = String.valueOf(columns.getColumnTypeName(index)).toLowerCase(Locale.ROOT);
    boolean isMySql = product == Product.MYSQL;
    switch (type) {
      case Types.CHAR, Types.NCHAR -> text(isMySql ? Storage.TEXT : Storage.PADDED_TEXT, columns);
      case Types.VARCHAR, Types.NVARCHAR -> text(Storage.TEXT, columns);
      case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB -> set(Storage.TEXT, Getter.STRING, -1);
      case Types.TINYINT -> set(Storage.INTEGER, Getter.LONG, 2);
      case Types.SMALLINT -> set(Storage.INTEGER, Getter.LONG, 4);
      case Types.INTEGER -> set(Storage.INTEGER, Getter.LONG, 9);
      case Types.BIGINT -> {
        boolean isWide = typeName.equals("bigint unsigned") || typeName.equals("unsigned bigint");
        set(Storage.INTEGER, isWide ? Getter.STRING : Getter.LONG, isWide ? UNSIGNED_BIGINT_DIGITS : 15);
      }
      case Types.DECIMAL, Types.NUMERIC ->
          decimal(typeName.equals("decfloat") ? 0 : columns.getPrecision(index), columns.getScale(index), product);
      case Types.REAL, ORACLE_FLOAT -> set(Storage.REAL, Getter.FLOAT, -1);
      case Types.FLOAT, Types.DOUBLE, ORACLE_DOUBLE -> {
        // H2 calls a FLOAT of 24 bits that.
        Getter real = typeName.equals("real") ? Getter.FLOAT : Getter.DOUBLE;
        set(typeName.equals("money") ? Storage.MONEY : Storage.REAL, real, -1);
      }
      case Types.BIT, Types.BOOLEAN -> flag(typeName, columns.getPrecision(index), product);
      case Types.DATE -> {
        // Oracle's holds a time of day, whatever an old driver calls it.
        set(Storage.DAY, product == Product.ORACLE ? Getter.TIMESTAMP : Getter.DAY, -1);
        if (isMySql && typeName.equals("year")) set(Storage.YEAR, Getter.LONG, -1);
      }
      case Types.TIME -> set(Storage.TIME, Getter.TIME, -1);
      case Types.TIMESTAMP -> {
        boolean isZoned = typeName.endsWith("tz") && !typeName.endsWith("ntz");
        set(isZoned ? Storage.ZONED_TIMESTAMP : Storage.TIMESTAMP, isZoned ? Getter.INSTANT : Getter.TIMESTAMP, -1);
        scale = columns.getScale(index);
      }
      case Types.TIMESTAMP_WITH_TIMEZONE, ORACLE_ZONED, ORACLE_LOCAL_ZONED, SQL_SERVER_ZONED ->
          set(Storage.ZONED_TIMESTAMP, Getter.INSTANT, -1);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> {
        // Kettle reads Oracle's RAW as its hexadecimal digits.
        boolean isText = typeName.equals("uuid") || (product == Product.ORACLE && typeName.endsWith("raw"));
        set(isText ? Storage.OTHER : Storage.BINARY, isText ? Getter.STRING : Getter.BYTES, -1);
      }
      default -> set(Storage.OTHER, Getter.STRING, -1);
    }
  }

  private void text(Storage kind, ResultSetMetaData columns) throws SQLException {
    set(kind, Getter.STRING, columns.getColumnDisplaySize(index));
  }

  private void decimal(int digits, int declaredScale, Product product) {
    boolean isHuge = digits >= UNDECLARED_DIGITS && (product != Product.POSTGRESQL || digits > 1000);
    boolean isFree = digits <= 0 || isHuge || declaredScale == ORACLE_FLOATING_SCALE;
    set(Storage.DECIMAL, Getter.DECIMAL, isFree ? -1 : digits + Math.max(0, -declaredScale));
    scale = isFree ? -1 : Math.max(0, declaredScale);
  }

  private void flag(String typeName, int bits, Product product) {
    if (product == Product.MYSQL) {
      // The driver would call 5 true.
      boolean isWide = bits > 1 && typeName.equals("bit");
      set(isWide ? Storage.BITS : Storage.BOOLEAN, Getter.LONG, isWide ? bits : -1);
    } else if (product == Product.POSTGRESQL && typeName.equals("bit") && bits != 1) {
      set(Storage.OTHER, Getter.STRING, -1);
    } else {
      set(Storage.BOOLEAN, Getter.BOOLEAN, -1);
    }
  }

  private void set(Storage kind, Getter how, int size) {
    storage = kind;
    getter = how;
    length = size;
  }
}
