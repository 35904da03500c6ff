package cases;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.GZIPOutputStream;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.MMapDirectory;

/** Real servers with no fault, whose memory outside the heap rises while they warm up. */
public final class Healthy {
    private static final int BODY_BYTES = 16 << 10;

    private Healthy() {
    }

    /** The clients of a server on loopback. They grow in number for a minute, and its pools with them. */
    abstract static class Loaded extends Service {
        int port;
        private final ExecutorService clients = Executors.newCachedThreadPool();

        @Override
        void step(long number) throws Exception {
            List<Callable<Long>> requests = new ArrayList<>();
            for (long i = 0; i <= Math.min(number / 50, 24); i++) {
                requests.add(this::get);
            }
            for (Future<Long> answer : clients.invokeAll(requests)) {
                answer.get();
            }
        }

        private long get() throws IOException {
            try (InputStream body = new URL("http://127.0.0.1:" + port + "/").openStream()) {
                long bytes = 0;
                byte[] buffer = new byte[4096];
                for (int count = 0; count >= 0; count = body.read(buffer)) {
                    bytes += count;
                }
                return bytes;
            }
        }
    }

    static final class Servlets extends Loaded {
        Servlets() throws Exception {
            Tomcat tomcat = new Tomcat();
            tomcat.setSilent(true);
            tomcat.setBaseDir(Paths.get("base").toAbsolutePath().toString());
            tomcat.setPort(0);
            tomcat.getConnector().setProperty("address", "127.0.0.1");
            Context context = tomcat.addContext("", null);
            Tomcat.addServlet(context, "page", new HttpServlet() {
                @Override
                protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
                    sleep(10);
                    try (OutputStream out = new GZIPOutputStream(response.getOutputStream())) {
                        out.write(new byte[BODY_BYTES]);
                    }
                }
            });
            context.addServletMappingDecoded("/", "page");
            tomcat.start();
            port = tomcat.getConnector().getLocalPort();
        }
    }

    static final class EventLoops extends Loaded {
        EventLoops() throws InterruptedException {
            Channel server = new ServerBootstrap().group(new NioEventLoopGroup(4)).channel(NioServerSocketChannel.class)
                    .childHandler(new ChannelInitializer<Channel>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            channel.pipeline().addLast(new HttpServerCodec(), new Responder());
                        }
                    }).bind("127.0.0.1", 0).sync().channel();
            port = ((InetSocketAddress) server.localAddress()).getPort();
        }
    }

    static final class Responder extends SimpleChannelInboundHandler<LastHttpContent> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, LastHttpContent request) {
            ByteBuf body = context.alloc().directBuffer(BODY_BYTES).writeZero(BODY_BYTES);
            FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body);
            HttpUtil.setContentLength(response, BODY_BYTES);
            context.writeAndFlush(response);
        }
    }

    /** An index in mapped files, which grows on disk all the time. */
    static final class Index extends Service {
        private final Random random = new Random(1);
        private final IndexWriter writer =
                new IndexWriter(new MMapDirectory(Paths.get("index")), new IndexWriterConfig(new StandardAnalyzer()));
        private final SearcherManager searchers = new SearcherManager(writer, null);

        Index() throws IOException {
        }

        private String word() {
            return "w" + random.nextInt(50_000);
        }

        @Override
        void step(long number) throws IOException {
            for (int i = 0; i < 20; i++) {
                StringBuilder text = new StringBuilder();
                while (text.length() < 1000) {
                    text.append(word()).append(' ');
                }
                Document document = new Document();
                document.add(new StringField("id", number + "-" + i, Field.Store.YES));
                document.add(new TextField("text", text.toString(), Field.Store.YES));
                writer.addDocument(document);
            }
            if (number % 20 == 0) {
                searchers.maybeRefresh();
            }
            IndexSearcher searcher = searchers.acquire();
            if (searcher.getIndexReader().maxDoc() > 0) {
                scratch = searcher.doc(random.nextInt(searcher.getIndexReader().maxDoc()));
            }
            scratch = searcher.search(new TermQuery(new Term("text", word())), 10);
            searchers.release(searcher);
        }
    }

    static final class Database extends Service {
        private final Random random = new Random(1);
        private final Connection connection = DriverManager.getConnection("jdbc:h2:mem:orders");

        Database() throws Exception {
            try (Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE orders (id INT PRIMARY KEY, amount INT) AS"
                        + " SELECT X, X FROM SYSTEM_RANGE(0, 50000)");
            }
        }

        @Override
        void step(long number) throws Exception {
            try (Statement statement = connection.createStatement()) {
                for (int i = 0; i < 20; i++) {
                    int id = random.nextInt(50_000);
                    statement.execute("UPDATE orders SET amount = " + number + " WHERE id = " + id);
                    statement.execute("SELECT SUM(amount) FROM orders WHERE id BETWEEN " + id + " AND " + (id + 50));
                }
            }
        }
    }
}
