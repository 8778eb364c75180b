package org.pentaho.di.core.database;

import java.util.ArrayList;
import java.util.List;
import org.pentaho.di.core.Result;
import org.pentaho.di.core.RowMetaAndData;
import org.pentaho.di.core.exception.KettleDatabaseException;
import org.pentaho.di.core.logging.LoggingObjectInterface;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.variables.VariableSpace;
import samovar.bridge.Failure;
import samovar.kettle.Rows;

/** A session through the engine's own drivers, so there is no JDBC connection behind it. Each statement commits. */
public class Database {
  private final DatabaseMeta connection;
  private RowMetaInterface returned;

  public Database(DatabaseMeta connection) { this.connection = connection; }
  public Database(LoggingObjectInterface parent, DatabaseMeta connection) { this(connection); }

  public void connect() throws KettleDatabaseException { call("connect", ""); }
  public void disconnect() { connection.run.call("disconnect", connection.getName()); }
  public void commit() throws KettleDatabaseException {}
  public void shareVariablesWith(VariableSpace variables) {}
  public RowMetaInterface getReturnRowMeta() { return returned; }

  public Result execStatement(String sql) throws KettleDatabaseException {
    call("execute", sql);
    return new Result();
  }

  public List<Object[]> getRows(String sql, int limit) throws KettleDatabaseException {
    List<Object[]> rows = new ArrayList<>();
    for (RowMetaAndData row : Rows.rowsOf(call("query", sql))) {
      returned = row.getRowMeta();
      if (limit <= 0 || rows.size() < limit) rows.add(row.getData());
    }
    return rows;
  }

  public RowMetaAndData getOneRow(String sql) throws KettleDatabaseException {
    List<Object[]> rows = getRows(sql, 1);
    return rows.isEmpty() ? null : new RowMetaAndData(returned, rows.get(0));
  }

  private Object call(String function, String sql) throws KettleDatabaseException {
    try {
      return connection.run.attempt(function, connection.getName(), sql);
    } catch (Failure failure) {
      throw new KettleDatabaseException(failure.getMessage(), failure);
    }
  }
}
