package org.pentaho.di.core.row;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows have spare places at their end, and users' code relies on them. */
public class RowDataUtil {
  public static final int OVER_ALLOCATE_SIZE = 10;

  public static Object[] allocateRowData(int size) { return new Object[size + OVER_ALLOCATE_SIZE]; }

  public static Object[] resizeArray(Object[] row, int size) {
    return row != null && row.length >= size ? row : createResizedCopy(row, size);
  }

  public static Object[] createResizedCopy(Object[] row, int size) {
    if (row == null) return allocateRowData(size);
    return Arrays.copyOf(row, row.length < size ? size + OVER_ALLOCATE_SIZE : row.length, Object[].class);
  }

  public static Object[] addRowData(Object[] row, int size, Object[] more) {
    Object[] longer = resizeArray(row, size + more.length);
    System.arraycopy(more, 0, longer, size, more.length);
    return longer;
  }

  public static Object[] addValueData(Object[] row, int size, Object value) {
    return addRowData(row, size, new Object[] {value});
  }

  public static Object[] removeItem(Object[] row, int index) { return removeItems(row, new int[] {index}); }

  /** The indexes ascend. */
  public static Object[] removeItems(Object[] row, int[] indexes) {
    List<Object> values = new ArrayList<>(Arrays.asList(row));
    for (int i = indexes.length - 1; i >= 0; i--) values.remove(indexes[i]);
    return values.toArray();
  }
}
