package org.pentaho.di.core;

import java.math.BigDecimal;
import java.util.Date;
import org.pentaho.di.core.exception.KettleValueException;
import org.pentaho.di.core.row.RowDataUtil;
import org.pentaho.di.core.row.RowMeta;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.row.ValueMetaInterface;
import org.pentaho.di.core.row.value.ValueMetaFactory;

public class RowMetaAndData {
  private RowMetaInterface fields;
  private Object[] row;

  public RowMetaAndData() { this(new RowMeta()); }

  public RowMetaAndData(RowMetaInterface fields, Object... row) {
    this.fields = fields;
    this.row = row;
  }

  public RowMetaInterface getRowMeta() { return fields; }
  public void setRowMeta(RowMetaInterface fields) { this.fields = fields; }
  public Object[] getData() { return row; }
  public void setData(Object[] row) { this.row = row; }
  public int size() { return fields.size(); }
  public ValueMetaInterface getValueMeta(int index) { return fields.getValueMeta(index); }
  public void addValue(String name, int type, Object value) {
    addValue(ValueMetaFactory.createValueMeta(name, type), value);
  }

  public void addValue(ValueMetaInterface field, Object value) {
    row = RowDataUtil.addValueData(row, size(), value);
    fields.addValueMeta(field);
  }

  public String getString(int index, String otherwise) throws KettleValueException {
    return or(fields.getString(row, index), otherwise);
  }
  public Long getInteger(int index) throws KettleValueException { return fields.getInteger(row, index); }
  public long getInteger(int index, long otherwise) throws KettleValueException {
    return or(getInteger(index), otherwise);
  }
  public double getNumber(int index, double otherwise) throws KettleValueException {
    return or(fields.getNumber(row, index), otherwise);
  }
  public BigDecimal getBigNumber(int index, BigDecimal otherwise) throws KettleValueException {
    return or(fields.getBigNumber(row, index), otherwise);
  }
  public boolean getBoolean(int index, boolean otherwise) throws KettleValueException {
    return or(fields.getBoolean(row, index), otherwise);
  }
  public Date getDate(int index, Date otherwise) throws KettleValueException {
    return or(fields.getDate(row, index), otherwise);
  }

  public String getString(String name, String otherwise) throws KettleValueException {
    return getString(fields.require(name), otherwise);
  }
  public Long getInteger(String name) throws KettleValueException { return getInteger(fields.require(name)); }
  public long getInteger(String name, long otherwise) throws KettleValueException {
    return getInteger(fields.require(name), otherwise);
  }
  public double getNumber(String name, double otherwise) throws KettleValueException {
    return getNumber(fields.require(name), otherwise);
  }
  public BigDecimal getBigNumber(String name, BigDecimal otherwise) throws KettleValueException {
    return getBigNumber(fields.require(name), otherwise);
  }
  public boolean getBoolean(String name, boolean otherwise) throws KettleValueException {
    return getBoolean(fields.require(name), otherwise);
  }
  public Date getDate(String name, Date otherwise) throws KettleValueException {
    return getDate(fields.require(name), otherwise);
  }

  private static <T> T or(T value, T otherwise) { return value == null ? otherwise : value; }
}
