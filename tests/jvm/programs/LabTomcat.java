import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;

/** An embedded Tomcat on loopback, whose one application leaks sessions, thread-locals and its own loader. */
public final class LabTomcat {
    /** It is loaded from WEB-INF/classes, and so again at each reload. */
    public static final class Shop extends HttpServlet {
        private static final long serialVersionUID = 1;
        private static final long[] PRICES = new long[40_000];

        @Override
        public void init() {
            LISTENERS.add(this);
        }

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            if (request.getParameter("log-in") != null) {
                request.getSession().setAttribute("basket", new byte[50_000]);
                AUDIT.get().add(new byte[30_000]);
            }
            response.getWriter().print(PRICES.length);
        }
    }

    public static final List<Object> LISTENERS = new ArrayList<>();
    public static final ThreadLocal<List<byte[]>> AUDIT = ThreadLocal.withInitial(ArrayList::new);
    private static final int RELOADS = 11;
    private static Tomcat tomcat;

    private LabTomcat() {
    }

    public static void serve() throws IOException, LifecycleException {
        Path classes = Files.createDirectories(Paths.get("shop/WEB-INF/classes").toAbsolutePath());
        try (InputStream code = LabTomcat.class.getResourceAsStream("LabTomcat$Shop.class")) {
            Files.copy(code, classes.resolve("LabTomcat$Shop.class"));
        }
        tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setBaseDir(Paths.get("base").toAbsolutePath().toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getEngine().setBackgroundProcessorDelay(-1);
        Context shop = null;
        tomcat.start();
        for (int i = 0; i <= RELOADS; i++) {
            if (shop != null) {
                tomcat.getHost().removeChild(shop);
            }
            shop = deploy(classes.getParent().getParent());
            get("");
        }
        for (int i = 0; i < 100; i++) {
            get("?log-in");
        }
    }

    /** Then many visitors come, who each get a session and put nothing in it. */
    public static void crowd() throws IOException, LifecycleException {
        serve();
        for (int i = 0; i < 20_000; i++) {
            ((Context) tomcat.getHost().findChild("/shop")).getManager().createSession(null);
        }
    }

    private static Context deploy(Path folder) {
        StandardContext shop = new StandardContext();
        shop.setPath("/shop");
        shop.setDocBase(folder.toString());
        shop.setIgnoreAnnotations(true);
        shop.setRenewThreadsWhenStoppingContext(false);
        shop.setClearReferencesThreadLocals(false);
        shop.setClearReferencesRmiTargets(false);
        shop.setClearReferencesObjectStreamClassCaches(false);
        shop.addLifecycleListener(new Tomcat.FixContextListener());
        Tomcat.addServlet(shop, "shop", "LabTomcat$Shop");
        shop.addServletMappingDecoded("/", "shop");
        tomcat.getHost().addChild(shop);
        return shop;
    }

    private static void get(String query) throws IOException {
        URL url = new URL("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop/" + query);
        try (InputStream body = url.openStream()) {
            while (body.read() >= 0) {
                continue;
            }
        }
    }
}
