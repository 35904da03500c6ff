package cases;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;

/** An embedded Tomcat on loopback. */
public abstract class Web extends Service {
    private final Tomcat tomcat = new Tomcat();
    private final Path folder = Path.of("shop").toAbsolutePath();
    private StandardContext shop;

    /** The servlets are loaded from WEB-INF/classes, and so again at each deployment. */
    Web() throws IOException, LifecycleException {
        Path classes = Files.createDirectories(folder.resolve("WEB-INF/classes/cases"));
        for (String name : new String[] {"Web$Basket.class", "Web$Prices.class"}) {
            try (InputStream code = Web.class.getResourceAsStream(name)) {
                Files.copy(code, classes.resolve(name));
            }
        }
        tomcat.setSilent(true);
        tomcat.setBaseDir(Path.of("base").toAbsolutePath().toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.start();
    }

    void deploy(String servlet) {
        if (shop != null) {
            tomcat.getHost().removeChild(shop);
        }
        shop = new StandardContext();
        shop.setPath("/shop");
        shop.setDocBase(folder.toString());
        shop.setIgnoreAnnotations(true);
        shop.addLifecycleListener(new Tomcat.FixContextListener());
        Tomcat.addServlet(shop, "shop", servlet).addInitParameter("cured", String.valueOf(cured));
        shop.addServletMappingDecoded("/", "shop");
        tomcat.getHost().addChild(shop);
    }

    void get() throws IOException {
        URL url = new URL("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop/");
        try (InputStream body = url.openStream()) {
            body.readAllBytes();
        }
    }

    public static final class Basket extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            HttpSession session = request.getSession(getInitParameter("cured").equals("false"));
            if (session != null) {
                session.setAttribute("basket", new byte[25_000]);
            }
        }
    }

    public static final class Prices extends HttpServlet implements Runnable {
        private static final long serialVersionUID = 1;
        private static final long[][] TABLE = new long[250][1000];
        private static final ScheduledExecutorService REFRESHER = Executors.newSingleThreadScheduledExecutor();

        @Override
        public void init() {
            REFRESHER.scheduleAtFixedRate(this, 0, 1, TimeUnit.MINUTES);
        }

        @Override
        public void run() {
            TABLE[0][0]++;
        }

        @Override
        public void destroy() {
            if (getInitParameter("cured").equals("true")) {
                REFRESHER.shutdown();
            }
        }

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            response.setIntHeader("Prices", TABLE.length);
        }
    }

    /** A health check that sends no cookie gets a session each time. */
    static final class Sessions extends Web {
        Sessions() throws IOException, LifecycleException {
            deploy("cases.Web$Basket");
        }

        @Override
        void step(long number) throws IOException {
            get();
            get();
        }
    }

    /** Each deployment leaves its executor running. */
    static final class Redeploy extends Web {
        Redeploy() throws IOException, LifecycleException {
        }

        @Override
        void step(long number) throws IOException {
            if (number % 40 == 0) {
                deploy("cases.Web$Prices");
                get();
            }
        }
    }
}
