package samovar.kettle;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import org.pentaho.di.core.RowMetaAndData;
import org.pentaho.di.core.exception.KettleValueException;
import org.pentaho.di.core.row.ValueMetaInterface;
import samovar.bridge.Failure;

/** The rows of a query behind the part of ResultSet that reads forward. */
public final class HeldRows implements InvocationHandler {
  private final Iterator<RowMetaAndData> rows;
  private RowMetaAndData row;
  private boolean wasNull;

  private HeldRows(List<RowMetaAndData> rows) { this.rows = rows.iterator(); }

  public static ResultSet of(List<RowMetaAndData> rows) {
    return (ResultSet) Proxy.newProxyInstance(HeldRows.class.getClassLoader(), new Class<?>[] {ResultSet.class},
        new HeldRows(rows));
  }

  /** Null at the end. */
  public static Object[] next(ResultSet results) {
    HeldRows held = (HeldRows) Proxy.getInvocationHandler(results);
    return held.advance() ? held.row.getData() : null;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws SQLException {
    try {
      return switch (method.getName()) {
        case "next" -> advance();
        case "wasNull" -> wasNull;
        case "close" -> null;
        default -> get(method.getName(), arguments);
      };
    } catch (KettleValueException unfit) {
      throw new SQLException(unfit.getMessage(), unfit);
    }
  }

  private boolean advance() {
    row = rows.hasNext() ? rows.next() : null;
    return row != null;
  }

  private Object get(String getter, Object[] arguments) throws KettleValueException {
    if (!getter.startsWith("get") || arguments == null || arguments.length != 1) throw refusal(getter);
    int index = arguments[0] instanceof Integer number ? number - 1 : row.getRowMeta().require((String) arguments[0]);
    ValueMetaInterface field = row.getValueMeta(index);
    Object value = row.getData()[index];
    wasNull = value == null;
    return switch (getter) {
      case "getObject" -> value;
      case "getString" -> wasNull ? null : value instanceof Date ? field.getTimestamp(value).toString()
          : value.toString();
      case "getInt" -> Math.toIntExact(row.getInteger(index, 0));
      case "getLong" -> row.getInteger(index, 0);
      case "getDouble" -> row.getNumber(index, 0);
      case "getBoolean" -> row.getBoolean(index, false);
      case "getBigDecimal" -> field.getBigNumber(value);
      case "getTimestamp" -> field.getTimestamp(value);
      case "getDate" -> wasNull ? null : new java.sql.Date(field.getDate(value).getTime());
      case "getBytes" -> field.getBinary(value);
      default -> throw refusal(getter);
    };
  }

  private static Failure refusal(String method) {
    return new Failure(Failure.Kind.UNSUPPORTED, "ResultSet." + method + " is not supported");
  }
}
