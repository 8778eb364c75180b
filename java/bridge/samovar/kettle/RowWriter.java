package samovar.kettle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.pentaho.di.core.exception.KettleStepException;
import org.pentaho.di.core.exception.KettleValueException;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.row.ValueMetaInterface;
import samovar.bridge.Failure;
import samovar.bridge.Ports;
import samovar.bridge.Type;

/** Takes the rows of the user's code for a port, whose fields were fixed before the run. */
final class RowWriter {
  private final ValueMetaInterface[] fields;
  private final Type[] types;
  private final Ports.Output output;
  private final Object[] values;
  private RowMetaInterface given; // What the last row came with.
  private int givenSize;
  private final int[] places; // Of each field in such a row, or -1.

  /** The `extra` columns follow the fields. */
  RowWriter(Ports ports, String function, int port, RowMetaInterface declared, Type... extra) {
    fields = declared.clone().getValueMetaList().toArray(new ValueMetaInterface[0]);
    types = Arrays.stream(fields).map(Rows::storageOf).toArray(Type[]::new);
    List<Type> all = new ArrayList<>(List.of(types));
    all.addAll(List.of(extra));
    output = ports.new Output(function, port, all);
    values = new Object[all.size()];
    places = new int[fields.length];
  }

  void write(RowMetaInterface rowFields, Object[] row, Object... extra) throws KettleStepException {
    if (rowFields != given || rowFields.size() != givenSize) match(rowFields);
    try {
      // All are checked first, since the user's code may catch the failure and go on.
      for (int i = 0; i < fields.length; i++) {
        int place = places[i];
        values[i] = place < 0 || row == null || place >= row.length ? null : Rows.stored(fields[i], types[i],
            row[place]);
      }
    } catch (KettleValueException unfit) {
      throw new KettleStepException(unfit.getMessage(), unfit);
    }
    for (int i = 0; i < extra.length; i++) values[fields.length + i] = extra[i];
    for (int i = 0; i < values.length; i++) output.column(i).add(values[i]);
    output.endRow();
  }

  private void match(RowMetaInterface rowFields) {
    List<String> unknown = new ArrayList<>(Arrays.asList(rowFields.getFieldNames()));
    for (int i = 0; i < fields.length; i++) {
      places[i] = rowFields.indexOfValue(fields[i].getName());
      unknown.removeIf(fields[i].getName()::equalsIgnoreCase);
    }
    if (!unknown.isEmpty()) {
      throw new Failure(Failure.Kind.UNSUPPORTED, "fields that are added while the step runs are not supported: "
          + String.join(", ", unknown)
              + "\n  List them in the step's fields, or add them in a static getFields method.");
    }
    given = rowFields;
    givenSize = rowFields.size();
  }
}
