package org.pentaho.di.core.row;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.pentaho.di.core.exception.KettleValueException;

/** The fields of a row. Names match ignoring case. */
public class RowMetaInterface {
  private final List<ValueMetaInterface> fields = new ArrayList<>();

  public int size() { return fields.size(); }
  public boolean isEmpty() { return fields.isEmpty(); }
  public void clear() { fields.clear(); }
  public List<ValueMetaInterface> getValueMetaList() { return List.copyOf(fields); }
  public ValueMetaInterface getValueMeta(int index) { return index >= 0 && index < size() ? fields.get(index) : null; }
  public ValueMetaInterface searchValueMeta(String name) { return getValueMeta(indexOfValue(name)); }
  public boolean exists(ValueMetaInterface field) { return indexOfValue(field.getName()) >= 0; }
  public String[] getFieldNames() { return fields.stream().map(ValueMetaInterface::getName).toArray(String[]::new); }
  public void setValueMeta(int index, ValueMetaInterface field) { fields.set(index, field); }
  public void addValueMeta(ValueMetaInterface field) { addValueMeta(size(), field); }
  public void addRowMeta(RowMetaInterface more) { more.getValueMetaList().forEach(this::addValueMeta); }
  public void mergeRowMeta(RowMetaInterface more) { addRowMeta(more); }
  public void removeValueMeta(int index) { fields.remove(index); }

  public int indexOfValue(String name) {
    for (int i = 0; name != null && i < fields.size(); i++) {
      if (name.equalsIgnoreCase(fields.get(i).getName())) return i;
    }
    return -1;
  }

  /** A name that is taken gets a suffix. */
  public void addValueMeta(int index, ValueMetaInterface field) {
    ValueMetaInterface added = exists(field) ? field.clone() : field;
    for (int suffix = 1; exists(added); suffix++) added.setName(field.getName() + "_" + suffix);
    fields.add(index, added);
  }

  public void removeValueMeta(String name) throws KettleValueException { fields.remove(require(name)); }

  public String getString(Object[] row, int index) throws KettleValueException {
    return fields.get(index).getString(row[index]);
  }
  public Long getInteger(Object[] row, int index) throws KettleValueException {
    return fields.get(index).getInteger(row[index]);
  }
  public Double getNumber(Object[] row, int index) throws KettleValueException {
    return fields.get(index).getNumber(row[index]);
  }
  public BigDecimal getBigNumber(Object[] row, int index) throws KettleValueException {
    return fields.get(index).getBigNumber(row[index]);
  }
  public Boolean getBoolean(Object[] row, int index) throws KettleValueException {
    return fields.get(index).getBoolean(row[index]);
  }
  public Date getDate(Object[] row, int index) throws KettleValueException {
    return fields.get(index).getDate(row[index]);
  }
  public byte[] getBinary(Object[] row, int index) throws KettleValueException {
    return fields.get(index).getBinary(row[index]);
  }
  public boolean isNull(Object[] row, int index) throws KettleValueException {
    return fields.get(index).isNull(row[index]);
  }

  // The default stands for a field that is missing, not for a null.
  public String getString(Object[] row, String name, String otherwise) throws KettleValueException {
    return indexOfValue(name) < 0 ? otherwise : getString(row, indexOfValue(name));
  }

  public Long getInteger(Object[] row, String name, Long otherwise) throws KettleValueException {
    return indexOfValue(name) < 0 ? otherwise : getInteger(row, indexOfValue(name));
  }

  public Date getDate(Object[] row, String name, Date otherwise) throws KettleValueException {
    return indexOfValue(name) < 0 ? otherwise : getDate(row, indexOfValue(name));
  }

  public String getString(Object[] row) throws KettleValueException {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < size(); i++) values.add("[" + getString(row, i) + "]");
    return String.join(", ", values);
  }

  public Object[] cloneRow(Object[] row) throws KettleValueException {
    Object[] copy = row.clone();
    for (int i = 0; i < size(); i++) copy[i] = fields.get(i).cloneValueData(row[i]);
    return copy;
  }

  public int compare(Object[] left, Object[] right, int[] indexes) throws KettleValueException {
    for (int index : indexes) {
      int order = fields.get(index).compare(left[index], right[index]);
      if (order != 0) return order;
    }
    return 0;
  }

  public int compare(Object[] left, Object[] right) throws KettleValueException {
    return compare(left, right, java.util.stream.IntStream.range(0, size()).toArray());
  }

  /** Not Kettle's: the position of a field that must exist. */
  public int require(String name) throws KettleValueException {
    int index = indexOfValue(name);
    if (index < 0) {
      throw new KettleValueException("there is no field \"" + name + "\" among " + String.join(", ", getFieldNames()));
    }
    return index;
  }

  public String toStringMeta() {
    return String.join(", ", fields.stream().map(field -> "[" + field.toStringMeta() + "]").toList());
  }

  @Override
  public String toString() { return String.join(", ", fields.stream().map(field -> "[" + field + "]").toList()); }

  @Override
  public RowMeta clone() {
    RowMeta copy = new RowMeta();
    for (ValueMetaInterface field : fields) ((RowMetaInterface) copy).fields.add(field.clone());
    return copy;
  }
}
