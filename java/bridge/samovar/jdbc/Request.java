package samovar.jdbc;

import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import samovar.bridge.Batch;
import samovar.bridge.Column;
import samovar.bridge.Type;

/** A statement with the values for its runs. See Statement in src/connect/database/statement.hpp. */
final class Request {
  final String sql;
  int limit;
  boolean isQuery;
  boolean isReused;
  boolean isStreamed;
  boolean isGuarded;
  /** Null unless keys are wanted, and empty for the usual column. */
  String keyColumn;

  private final Batch values;
  private final int rowsPerRun;
  private final boolean[] isUntyped;
  private final boolean[] isDay;
  private final Calendar[] calendars;
  /** Of a procedure, by placeholder: whether it takes the next value, and the type that it returns, if any. */
  private boolean[] isGiven;

  private Type[] returned;

  /** A way is empty, "untyped" for text that the server converts, or a time's zone, after "day " if it is a day. */
  Request(String sql, Batch values, int rowsPerRun, String[] ways) {
    this.sql = sql;
    this.values = values;
    this.rowsPerRun = rowsPerRun;
    isUntyped = new boolean[ways.length];
    isDay = new boolean[ways.length];
    calendars = new Calendar[ways.length];
    for (int i = 0; i < ways.length; i++) {
      isUntyped[i] = ways[i].equals("untyped");
      isDay[i] = ways[i].startsWith("day ");
      if (ways[i].isEmpty() || isUntyped[i]) continue;
      calendars[i] = new GregorianCalendar(TimeZone.getTimeZone(ways[i].substring(isDay[i] ? 4 : 0)));
    }
  }

  void setManner(int mostRows, boolean query, boolean reused, boolean streamed, boolean guarded, String key) {
    limit = mostRows;
    isQuery = query;
    isReused = reused;
    isStreamed = streamed;
    isGuarded = guarded;
    keyColumn = key;
  }

  /** Makes it a call. `types` are numbers of {@link Type}, or null. */
  void setArguments(Object[] given, Object[] types) {
    isGiven = new boolean[given.length];
    returned = new Type[given.length];
    for (int i = 0; i < given.length; i++) {
      isGiven[i] = (Boolean) given[i];
      if (types[i] != null) returned[i] = Type.of(((Long) types[i]).intValue());
    }
  }

  boolean isCall() {
    return isGiven != null;
  }

  boolean needsPreparing() {
    return values.width() > 0 || keyColumn != null || isCall();
  }

  int runs() {
    return values.rows() / rowsPerRun;
  }

  void bind(PreparedStatement statement, int run) throws SQLException {
    if (isCall()) {
      bindCall((CallableStatement) statement, run);
      return;
    }
    int place = 1;
    for (int row = run * rowsPerRun; row < (run + 1) * rowsPerRun; row++) {
      for (int i = 0; i < values.width(); i++) set(statement, place++, i, row);
    }
  }

  /** What a call returned, as one row. `zone` is the session's. */
  void addReturned(CallableStatement call, TimeZone zone, Reply reply) throws SQLException {
    int count = 0;
    for (Type type : returned) count += type == null ? 0 : 1;
    if (count == 0) return;
    reply.mark(Reply.COLUMNS);
    reply.add(count);
    for (int i = 0; i < count; i++) {
      reply.add("");
      reply.add(ResultColumn.Storage.OTHER.ordinal());
      reply.add(-1);
      reply.add(-1);
    }
    for (int i = 0; i < returned.length; i++) {
      if (returned[i] != null) addReturned(call, i + 1, returned[i], zone, reply);
    }
    reply.endItem();
  }

  private static void addReturned(CallableStatement call, int place, Type type, TimeZone zone, Reply reply)
      throws SQLException {
    if (type == Type.BINARY) {
      reply.add(call.getBytes(place));
    } else if (type == Type.STRING) {
      reply.add(call.getString(place));
    } else if (type == Type.DATE || type == Type.TIMESTAMP) {
      Timestamp time = call.getTimestamp(place, new GregorianCalendar(zone));
      if (time == null) reply.addNull();
      else reply.addTime(time.getTime(), time.getNanos(), true, true, true);
    } else {
      Object value = call.getObject(place);
      reply.add(value instanceof BigDecimal exact ? exact.toPlainString() : value == null ? null : value.toString());
    }
  }

  private void bindCall(CallableStatement call, int row) throws SQLException {
    int next = 0;
    for (int i = 0; i < isGiven.length; i++) {
      if (returned[i] != null) call.registerOutParameter(i + 1, sqlType(returned[i]));
      if (isGiven[i]) set(call, i + 1, next++, row);
    }
  }

  private void set(PreparedStatement statement, int place, int index, int row) throws SQLException {
    Column column = values.column(index);
    // No one type of null suits both a VARBINARY and a BLOB.
    if (column.isNull(row) && column.type() != Type.BINARY) {
      statement.setNull(place, isUntyped[index] ? Types.OTHER : isDay[index] ? Types.DATE : sqlType(column.type()));
      return;
    }
    switch (column.type()) {
      case STRING -> {
        if (isUntyped[index]) statement.setObject(place, column.getString(row), Types.OTHER);
        else statement.setString(place, column.getString(row));
      }
      case INTEGER -> statement.setLong(place, column.getLong(row));
      case NUMBER -> statement.setDouble(place, column.getDouble(row));
      case DECIMAL -> {
        // Some drivers misread a negative scale.
        BigDecimal value = column.getDecimal(row);
        statement.setBigDecimal(place, value.scale() < 0 ? value.setScale(0) : value);
      }
      case BOOLEAN -> statement.setBoolean(place, column.getBoolean(row));
      case DATE -> {
        if (isDay[index]) statement.setDate(place, midnight(column.getLong(row), calendars[index]), calendars[index]);
        else statement.setTimestamp(place, new Timestamp(column.getLong(row)), calendars[index]);
      }
      case TIMESTAMP -> statement.setTimestamp(place, column.getTimestamp(row), calendars[index]);
      case BINARY, LIST, MAP -> statement.setBytes(place, column.getBytes(row));
    }
  }

  /** Oracle's driver would store the time of day too. */
  private static Date midnight(long millis, Calendar calendar) {
    calendar.setTimeInMillis(millis);
    for (int part : new int[] {Calendar.HOUR_OF_DAY, Calendar.MINUTE, Calendar.SECOND, Calendar.MILLISECOND}) {
      calendar.set(part, 0);
    }
    return new Date(calendar.getTimeInMillis());
  }

  private static int sqlType(Type type) {
    return switch (type) {
      case STRING -> Types.VARCHAR;
      case INTEGER -> Types.BIGINT;
      case NUMBER -> Types.DOUBLE;
      case DECIMAL -> Types.DECIMAL;
      case BOOLEAN -> Types.BOOLEAN;
      case DATE, TIMESTAMP -> Types.TIMESTAMP;
      case BINARY, LIST, MAP -> Types.VARBINARY;
    };
  }
}
