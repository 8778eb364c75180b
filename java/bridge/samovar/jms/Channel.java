package samovar.jms;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Hashtable;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.naming.Context;
import javax.naming.InitialContext;
import samovar.bridge.Batch;
import samovar.bridge.Column;
import samovar.bridge.Failure;
import samovar.bridge.Secrets;
import samovar.bridge.Type;

/** A transacted session with one queue or topic, for src/operators/message_queue.cpp. A commit acknowledges. */
final class Channel {
  private static final int SESSION_TRANSACTED = 0;
  /** Within a batch. A provider may have nothing at hand for a moment, though the queue is full. */
  private static final long MILLIS_FOR_NEXT = 5;
  private static final long MOST_NANOS_FOR_BATCH = 100_000_000;

  private record Address(
      String contextFactory, String url, String connectionFactory, String destination, String user, String password) {}

  private final Address address;
  private final Secrets secrets;
  private final String[] names;
  private final int body;
  private Api api;
  private Object connection;
  private Object session;
  private Object destination;
  private Object consumer;
  private Object producer;
  private Charset charset;
  private Batch received;

  /** `body` is a place among the names, or -1. */
  Channel(String[] parts, String[] names, int body) {
    address = new Address(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
    secrets = new Secrets(address.url, Map.of("password", address.password));
    this.names = names;
    this.body = body;
  }

  void open() {
    attempt(
        () -> {
          Hashtable<String, String> settings = new Hashtable<>();
          if (!address.contextFactory.isEmpty()) settings.put(Context.INITIAL_CONTEXT_FACTORY, address.contextFactory);
          if (!address.url.isEmpty()) settings.put(Context.PROVIDER_URL, address.url);
          Context context = new InitialContext(settings);
          Object factory = context.lookup(address.connectionFactory);
          api = Api.of(factory);
          if (api == null) throw invalid(address.connectionFactory + " is no connection factory of JMS");
          destination = context.lookup(address.destination);
          if (!api.is(destination, "Destination")) throw invalid(address.destination + " is no queue or topic");
          connection =
              address.user.isEmpty()
                  ? api.call(factory, "ConnectionFactory.createConnection")
                  : api.call(factory, "ConnectionFactory.createConnection", address.user, address.password);
          try {
            return session = api.call(connection, "Connection.createSession", true, SESSION_TRANSACTED);
          } finally {
            if (session == null) close();
          }
        });
  }

  void subscribe(String selector, String charsetName, boolean keepsBytes) {
    Type[] types = new Type[names.length];
    Arrays.setAll(types, i -> i == body && keepsBytes ? Type.BINARY : Type.STRING);
    received = new Batch(types);
    attempt(
        () -> {
          charset = Charset.forName(charsetName);
          consumer = api.call(session, "Session.createConsumer", destination, selector.isBlank() ? null : selector);
          return api.call(connection, "Connection.start");
        });
  }

  /** Waits for the first message, and takes those that follow it closely. */
  Batch receive(int most, long millis) {
    received.clear();
    return attempt(
        () -> {
          long start = 0;
          while (received.rows() < most && !received.isLarge()) {
            if (received.rows() > 0 && System.nanoTime() - start > MOST_NANOS_FOR_BATCH) break;
            long wait = received.rows() > 0 ? MILLIS_FOR_NEXT : millis;
            Object message = api.call(consumer, "MessageConsumer.receive", wait);
            if (message == null) break;
            if (received.rows() == 0) start = System.nanoTime();
            add(message);
          }
          return received;
        });
  }

  /** Stops the deliveries. Closing the consumer would make some providers hand out its open messages again. */
  void unsubscribe() {
    attempt(() -> api.call(connection, "Connection.stop"));
  }

  /** The messages are persistent, as is a producer's default. */
  void send(Batch texts) {
    attempt(
        () -> {
          if (producer == null) producer = api.call(session, "Session.createProducer", destination);
          for (int row = 0; row < texts.rows(); row++) {
            Object message = api.call(session, "Session.createTextMessage");
            for (int i = 0; i < names.length; i++) {
              String text = texts.column(i).getString(row);
              if (i == body) api.call(message, "TextMessage.setText", text);
              else api.call(message, "Message.setStringProperty", names[i], text);
            }
            api.call(producer, "MessageProducer.send", message);
          }
          return null;
        });
  }

  void commit() {
    attempt(() -> api.call(session, "Session.commit"));
  }

  void close() {
    attempt(() -> api.call(connection, "Connection.close"));
  }

  private void add(Object message) throws Exception {
    for (int i = 0; i < names.length; i++) {
      if (i == body) addBody(message, received.column(i));
      else received.column(i).addString((String) api.call(message, "Message.getStringProperty", names[i]));
    }
    received.endRow();
  }

  private void addBody(Object message, Column column) throws Exception {
    if (api.is(message, "TextMessage")) {
      String text = (String) api.call(message, "TextMessage.getText");
      if (column.type() == Type.STRING) column.addString(text);
      else column.addBytes(text == null ? null : text.getBytes(charset));
      return;
    }
    if (!api.is(message, "BytesMessage")) throw invalid(nameOf(message) + " holds neither text nor bytes");
    byte[] bytes = new byte[Math.toIntExact((Long) api.call(message, "BytesMessage.getBodyLength"))];
    api.call(message, "BytesMessage.readBytes", (Object) bytes);
    try {
      if (column.type() == Type.BINARY) column.addBytes(bytes);
      else column.addString(charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException wrong) {
      throw invalid(nameOf(message) + " is not in " + charset + ". Set msgCharset");
    }
  }

  private String nameOf(Object message) throws Exception {
    return "the message " + api.call(message, "Message.getJMSMessageID");
  }

  private static Failure invalid(String message) {
    return new Failure(Failure.Kind.INVALID, message);
  }

  private <T> T attempt(Callable<T> work) {
    try {
      return work.call();
    } catch (Failure failure) {
      throw failure;
    } catch (Exception | LinkageError thrown) {
      throw secrets.hiddenIn(Failure.of(thrown), Failure.Kind.ENVIRONMENT);
    }
  }
}
