package samovar.kettle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import org.pentaho.di.core.Const;
import org.pentaho.di.core.RowMetaAndData;
import org.pentaho.di.core.exception.KettleValueException;
import org.pentaho.di.core.row.RowDataUtil;
import org.pentaho.di.core.row.RowMeta;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.row.ValueMeta;
import org.pentaho.di.core.row.ValueMetaInterface;
import org.pentaho.di.core.row.value.ValueMetaFactory;
import org.pentaho.di.core.row.value.ValueMetaString;
import samovar.bridge.Batch;
import samovar.bridge.Column;
import samovar.bridge.Failure;
import samovar.bridge.Type;

/** Fields and rows between the engine's form and Kettle's. The other half is src/kettle/java/metadata.cpp. */
public final class Rows {
  /** Kettle's number for each {@link Type}. */
  private static final List<Integer> TYPES = List.of(ValueMeta.TYPE_STRING, ValueMeta.TYPE_INTEGER,
      ValueMeta.TYPE_NUMBER,
      ValueMeta.TYPE_BIGNUMBER, ValueMeta.TYPE_BOOLEAN, ValueMeta.TYPE_DATE, ValueMeta.TYPE_TIMESTAMP,
          ValueMeta.TYPE_BINARY);

  private Rows() {}

  /** Each field is its name, its type, the mask that writes it, its format, and the format of its lazy text or null. */
  public static RowMeta fieldsOf(Object described) {
    RowMeta fields = new RowMeta();
    for (Object item : (Object[]) described) {
      Object[] parts = (Object[]) item;
      ValueMetaInterface field = ValueMetaFactory.createValueMeta((String) parts[0],
          TYPES.get(((Long) parts[1]).intValue()));
      fill(field.format(), (String[]) parts[3]);
      field.format().writingMask = (String) parts[2];
      if (parts[4] != null) {
        field.setStorageMetadata(new ValueMetaString(field.getName()));
        fill(field.getStorageMetadata().format(), (String[]) parts[4]);
      }
      fields.addValueMeta(field);
    }
    return fields;
  }

  /** Each field's name, type, length, precision and mask. */
  static Object[] describe(RowMetaInterface fields) {
    return fields.getValueMetaList().stream()
        .map(field -> new Object[] {field.getName(), typeOf(field).ordinal(), field.getLength(),
            field.format().precision, field.getConversionMask()})
        .toArray();
  }

  private static void fill(Format format, String[] given) {
    Iterator<String> parts = Arrays.stream(given).map(text -> Const.NVL(text, null)).iterator();
    format.mask = parts.next();
    format.decimal = parts.next();
    format.group = parts.next();
    format.currency = parts.next();
    format.locale = parts.next();
    format.zone = parts.next();
    format.encoding = parts.next();
    format.length = Integer.parseInt(parts.next());
    format.precision = Integer.parseInt(parts.next());
    format.trim = Integer.parseInt(parts.next());
    format.isLenientDate = parts.next() != null;
    format.isLenientNumber = parts.next() != null;
  }

  static Type typeOf(ValueMetaInterface field) {
    if (TYPES.contains(field.getType())) return Type.of(TYPES.indexOf(field.getType()));
    throw new Failure(Failure.Kind.UNSUPPORTED, "field \"" + field.getName() + "\": the type " + field.getTypeDesc()
        + " is not supported");
  }

  static Type storageOf(ValueMetaInterface field) {
    return field.isStorageNormal() ? typeOf(field) : Type.STRING;
  }

  /** Under lazy conversion, the bytes of its text. */
  static Object valueOf(ValueMetaInterface field, Column column, int row) {
    if (field.isStorageNormal() || column.isNull(row)) return column.get(row);
    return column.getString(row).getBytes(field.getStorageMetadata().format().charset());
  }

  /** What the field's column takes for a value that the user's code gives. Nothing is lost on the way. */
  static Object stored(ValueMetaInterface field, Type storage, Object value) throws KettleValueException {
    if (value == null || (field.isStorageNormal() && storage.valueClass == value.getClass())) return value;
    if (field.isStorageBinaryString()) {
      return new String(field.getBinaryString(value), field.getStorageMetadata().format().charset());
    }
    boolean isWhole = value instanceof Integer || value instanceof Short || value instanceof Byte;
    if (storage == Type.STRING && !(value instanceof byte[])) return value.toString();
    if (field.isDate() && value instanceof Date) return value;
    if (field.isNumeric() && value instanceof Number && (isWhole || !field.isInteger())) {
      return field.getNativeDataType(value);
    }
    throw new KettleValueException("the field \"" + field.getName() + "\" is of the type " + field.getTypeDesc()
        + ", and cannot hold a " + value.getClass().getTypeName());
  }

  /** Of the engine's tables, each its fields and a batch. */
  public static List<RowMetaAndData> rowsOf(Object tables) {
    List<RowMetaAndData> rows = new ArrayList<>();
    for (Object table : (Object[]) tables) {
      RowMeta fields = fieldsOf(((Object[]) table)[0]);
      Batch batch = (Batch) ((Object[]) table)[1];
      for (int row = 0; row < batch.rows(); row++) {
        Object[] values = RowDataUtil.allocateRowData(fields.size());
        for (int i = 0; i < fields.size(); i++) values[i] = valueOf(fields.getValueMeta(i), batch.column(i), row);
        rows.add(new RowMetaAndData(fields, values));
      }
    }
    return rows;
  }

  /** The other way. Neighbours with the same fields share a table. */
  public static Object[] tablesOf(List<RowMetaAndData> rows) throws KettleValueException {
    List<Object[]> tables = new ArrayList<>();
    Object[] described = null;
    Batch batch = null;
    for (RowMetaAndData row : rows) {
      Object[] own = describe(row.getRowMeta());
      if (!Arrays.deepEquals(own, described) || batch.isLarge()) {
        described = own;
        batch = new Batch(row.getRowMeta().getValueMetaList().stream().map(Rows::typeOf).toArray(Type[]::new));
        tables.add(new Object[] {described, batch});
      }
      for (int i = 0; i < row.size(); i++) batch.column(i).add(row.getValueMeta(i).getNativeDataType(row.getData()[i]));
      batch.endRow();
    }
    return tables.toArray();
  }
}
