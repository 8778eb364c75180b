package org.pentaho.di.core.database;

import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.pentaho.di.core.Result;
import org.pentaho.di.core.RowMetaAndData;
import org.pentaho.di.core.exception.KettleDatabaseException;
import org.pentaho.di.core.logging.LoggingObjectInterface;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.variables.VariableSpace;
import samovar.bridge.Failure;
import samovar.kettle.HeldRows;
import samovar.kettle.Rows;

/** A session through the engine's own drivers, so there is no JDBC connection behind it. Each statement commits. */
public class Database {
  private final DatabaseMeta connection;
  private String lastQuery;
  private RowMetaInterface returned;

  public Database(DatabaseMeta connection) { this.connection = connection; }
  public Database(LoggingObjectInterface parent, DatabaseMeta connection) { this(connection); }

  public void connect() throws KettleDatabaseException { call("connect", ""); }
  public void disconnect() { connection.run.call("disconnect", connection.getName()); }
  public DatabaseMeta getDatabaseMeta() { return connection; }
  public void commit() throws KettleDatabaseException {}
  public void shareVariablesWith(VariableSpace variables) {}
  public RowMetaInterface getReturnRowMeta() { return returned; }

  public Result execStatement(String sql) throws KettleDatabaseException {
    call("execute", sql);
    return new Result();
  }

  /** Reads all the rows at once. */
  public ResultSet openQuery(String sql) throws KettleDatabaseException { return HeldRows.of(query(sql)); }
  public Object[] getRow(ResultSet results) throws KettleDatabaseException { return HeldRows.next(results); }
  public void closeQuery(ResultSet results) throws KettleDatabaseException {}

  /** Runs the query, unless it was the last one. */
  public RowMetaInterface getQueryFields(String sql, boolean hasParameters) throws KettleDatabaseException {
    if (!sql.equals(lastQuery)) query(sql);
    return returned;
  }

  public List<Object[]> getRows(String sql, int limit) throws KettleDatabaseException {
    return new ArrayList<>(query(sql).stream().limit(limit > 0 ? limit
        : Long.MAX_VALUE).map(RowMetaAndData::getData).toList());
  }

  public RowMetaAndData getOneRow(String sql) throws KettleDatabaseException {
    List<Object[]> rows = getRows(sql, 1);
    return rows.isEmpty() ? null : new RowMetaAndData(returned, rows.get(0));
  }

  private List<RowMetaAndData> query(String sql) throws KettleDatabaseException {
    Object[] tables = (Object[]) call("query", sql);
    lastQuery = sql;
    returned = Rows.fieldsOf(((Object[]) tables[0])[0]);
    return Rows.rowsOf(tables);
  }

  private Object call(String function, String sql) throws KettleDatabaseException {
    try {
      return connection.run.attempt(function, connection.getName(), sql);
    } catch (Failure failure) {
      throw new KettleDatabaseException(failure.getMessage(), failure);
    }
  }
}
