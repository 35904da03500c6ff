package cases;

import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import javax.jms.BytesMessage;
import javax.jms.Connection;
import javax.jms.DeliveryMode;
import javax.jms.MessageProducer;
import javax.jms.Session;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** Servers in this JVM, whose clients misuse them. */
final class Servers {
    private Servers() {
    }

    /** One of 20 queues has no consumer. */
    static final class Broker extends Service {
        private static final int QUEUES = 20;
        private final BrokerService broker = new BrokerService();
        private final Session session;
        private final MessageProducer producer;

        Broker() throws Exception {
            broker.setPersistent(false);
            broker.setUseJmx(false);
            broker.start();
            Connection connection = new ActiveMQConnectionFactory("vm://localhost?create=false").createConnection();
            connection.start();
            Session consuming = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            for (int i = cured ? 0 : 1; i < QUEUES; i++) {
                consuming.createConsumer(consuming.createQueue("orders-" + i)).setMessageListener(got -> scratch = got);
            }
            session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            producer = session.createProducer(null);
            producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        }

        @Override
        void step(long number) throws Exception {
            for (int i = 0; i < 6; i++) {
                BytesMessage message = session.createBytesMessage();
                message.writeBytes(new byte[8000]);
                producer.send(session.createQueue("orders-" + (i == 0 ? number % QUEUES : 0)), message);
            }
        }
    }

    /** Each job leaves a persistent node behind. */
    static final class Znodes extends Service {
        private final ZooKeeperServer server;
        private final ZooKeeper client;

        Znodes() throws Exception {
            System.setProperty("zookeeper.forceSync", "no");
            System.setProperty("zookeeper.preAllocSize", "1024");
            server = new ZooKeeperServer(new File("zookeeper"), new File("zookeeper"), 2000);
            ServerCnxnFactory connections =
                    ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 10);
            connections.startup(server);
            client = new ZooKeeper("127.0.0.1:" + connections.getLocalPort(), 30_000, event -> { });
            // The server keeps metrics for each name at the top level for good, even after a delete().
            client.create("/jobs", new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        }

        @Override
        void step(long number) throws Exception {
            for (int i = 0; i < 5; i++) {
                String node = client.create("/jobs/", new byte[STEP_BYTES / 5], ZooDefs.Ids.OPEN_ACL_UNSAFE,
                        CreateMode.PERSISTENT_SEQUENTIAL);
                if (cured) {
                    client.delete(node, -1);
                }
            }
        }
    }
}
