package samovar.clover;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import org.jetel.data.DataField;
import org.jetel.data.DataRecord;
import org.jetel.data.StringDataField;
import org.jetel.data.parser.TypeSelector;
import org.jetel.exception.BadDataFormatException;
import org.jetel.metadata.DataRecordMetadata;
import samovar.bridge.Batch;
import samovar.bridge.Failure;
import samovar.bridge.Type;

/** Cuts bytes into records of the kinds that the user's selector chooses, for src/clover/java/level_selector.cpp. */
final class Levels {
  private final TypeSelector selector;
  private final DataRecord[] records;
  private final Object[] layouts;
  private final Charset charset;
  private final CharsetDecoder decoder;
  private final int lookAhead;
  private ByteBuffer rest = ByteBuffer.allocate(0);

  /** A layout is a record's size, and then the number and offset of each field that is in the file. */
  Levels(Class<?> type, String[] attributes, Object[] kinds, Object[] layouts, String charset) {
    DataRecordMetadata[] metadata = Records.metadataOf(kinds);
    records = Records.blank(metadata);
    this.layouts = layouts;
    this.charset = Charset.forName(charset);
    decoder = this.charset.newDecoder();
    try {
      selector = (TypeSelector) new UserObject(type).instance;
      lookAhead = selector.init(metadata, Records.propertiesOf(attributes));
    } catch (Throwable thrown) {
      throw UserObject.failure(thrown);
    }
  }

  /** Gives the bytes and the port of each record that is complete now. No bytes mean the end of a file. */
  Batch cut(byte[] more) {
    rest = ByteBuffer.allocate(rest.remaining() + more.length).put(rest).put(more).flip();
    int needed = more.length == 0 ? 1 : Math.max(lookAhead, longest());
    Batch rows = new Batch(Type.BINARY, Type.INTEGER);
    try {
      while (rest.remaining() >= needed) {
        int port = selector.choose(rest.slice(rest.position(), Math.min(lookAhead, rest.remaining())), decoder.reset());
        if (port < 0 || port >= records.length) {
          throw new Failure(Failure.Kind.INVALID, "the selector chose " + port + ", which is no output port");
        }
        byte[] record = new byte[number(port, 0)];
        if (record.length > rest.remaining()) {
          throw new Failure(Failure.Kind.INVALID, "the file ends inside a record of " + record.length + " bytes");
        }
        rest.get(record);
        present(port, record);
        rows.column(0).addBytes(record);
        rows.column(1).addLong(port);
        rows.endRow();
      }
    } catch (Throwable thrown) {
      throw UserObject.failure(thrown);
    }
    return rows;
  }

  void finish() {
    selector.finish();
  }

  private void present(int port, byte[] bytes) {
    try {
      for (int i = 1; i < ((Object[]) layouts[port]).length; i += 2) {
        DataField field = records[port].getField(number(port, i));
        String text = new String(bytes, number(port, i + 1), field.getMetadata().getSize(), charset);
        field.fromString(field instanceof StringDataField ? text : text.strip());
      }
    } catch (BadDataFormatException bad) {
      return; // The engine reads the record too, and follows the data policy.
    }
    selector.presentRecord(records[port]);
  }

  private int longest() {
    int longest = 1;
    for (int port = 0; port < records.length; port++) longest = Math.max(longest, number(port, 0));
    return longest;
  }

  private int number(int port, int index) {
    return ((Long) ((Object[]) layouts[port])[index]).intValue();
  }
}
