import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.jms.BytesMessage;
import javax.jms.Connection;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.MessageProducer;
import javax.jms.Queue;
import javax.jms.Session;
import javax.jms.TextMessage;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.security.AuthenticationUser;
import org.apache.activemq.security.SimpleAuthenticationPlugin;

/**
 * ActiveMQ on the port that it is given. A line of its input is a verb, a queue and for "send" or "bytes" the bodies,
 * with tabs between them. The property n numbers those. It answers as JavaDatabases does.
 */
public class Broker {
  public static void main(String[] port) throws Exception {
    BrokerService broker = new BrokerService();
    broker.setUseJmx(false);
    broker.setPersistent(false);
    List<AuthenticationUser> users = List.of(new AuthenticationUser("etl", "etl", null));
    broker.setPlugins(new BrokerPlugin[] {new SimpleAuthenticationPlugin(users)});
    broker.addConnector("tcp://127.0.0.1:" + port[0]);
    broker.start();
    Connection connection = new ActiveMQConnectionFactory("vm://localhost").createConnection("etl", "etl");
    connection.start();
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; out.println("=")) {
      String[] words = line.split("\t");
      Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
      Queue queue = new ActiveMQQueue(words[1]);
      long waiting = broker.getDestination((ActiveMQQueue) queue).getDestinationStatistics().getMessages().getCount();
      switch (words[0]) {
        case "count" -> out.println("|" + waiting);
        case "take" -> take(session.createConsumer(queue), waiting, out);
        default -> send(session, session.createProducer(queue), words);
      }
      session.close();
    }
    System.exit(0);
  }

  private static void take(MessageConsumer consumer, long count, PrintStream out) throws Exception {
    for (long i = 0; i < count; i++) {
      TextMessage message = (TextMessage) consumer.receive();
      String number = message.getStringProperty("n");
      out.println("|" + number + "\t" + message.getText() + "\t" + message.getJMSDeliveryMode());
    }
  }

  private static void send(Session session, MessageProducer producer, String[] words) throws Exception {
    for (int i = 2; i < words.length; i++) {
      Message message = words[0].equals("send") ? session.createTextMessage(words[i]) : session.createBytesMessage();
      if (message instanceof BytesMessage bytes) bytes.writeBytes(words[i].getBytes(StandardCharsets.UTF_8));
      message.setIntProperty("n", i - 2);
      producer.send(message);
    }
  }
}
