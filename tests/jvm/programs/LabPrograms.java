import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Other people's programs, brought to rest with their data in place. */
final class LabPrograms {
    private static Connection connection;
    private static Object compilation;
    private static volatile double sum;

    private LabPrograms() {
    }

    static void database(int rows) throws SQLException {
        connection = DriverManager.getConnection("jdbc:h2:mem:lab");
        try (Statement sql = connection.createStatement()) {
            sql.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT, note VARCHAR(40))");
            sql.execute("CREATE INDEX by_customer ON orders (customer)");
            sql.execute("INSERT INTO orders SELECT X, MOD(X * 7919, 10007), 'note ' || X FROM SYSTEM_RANGE(1, " + rows
                    + ")");
        }
    }

    /** One query of the database, and then a rest of so many milliseconds. */
    static void queryForEver(int restMillis) throws SQLException, InterruptedException {
        try (PreparedStatement query = connection.prepareStatement("SELECT MAX(note) FROM orders WHERE customer = ?")) {
            for (int customer = 0;; customer = (customer + 1) % 10007) {
                query.setInt(1, customer);
                query.executeQuery().close();
                Thread.sleep(restMillis);
            }
        }
    }

    /** A table whose texts repeat, as most do, and more of them than H2's own cache of values holds. */
    static void addresses(int rows) throws SQLException {
        connection = DriverManager.getConnection("jdbc:h2:mem:lab");
        try (Statement sql = connection.createStatement()) {
            sql.execute("CREATE TABLE addresses (id BIGINT PRIMARY KEY, street VARCHAR(40), city VARCHAR(40))");
            sql.execute("INSERT INTO addresses SELECT X, 'Station Road ' || X, 'city number ' || MOD(X * 7919, 10007)"
                    + " FROM SYSTEM_RANGE(1, " + rows + ")");
        }
    }

    /** Stops after the analysis, with every tree and symbol still there. */
    static void compile(String folder, String classPath) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (Stream<Path> paths = Files.walk(Paths.get(folder))) {
            File[] files = paths.filter(path -> path.toString().endsWith(".java")).map(Path::toFile)
                    .toArray(File[]::new);
            JavacTask task = (JavacTask) javac.getTask(null, null, null, Arrays.asList("-proc:none", "-encoding",
                    "UTF-8", "-cp", classPath), null, javac.getStandardFileManager(null, null, null)
                    .getJavaFileObjects(files));
            task.analyze();
            compilation = task;
        }
    }

    /** Serial and Parallel compile a counted loop with no safepoint poll, so a safepoint must wait for its end. */
    static void countForEver() {
        for (int round = 0;; round++) {
            sum = roots(round < 20_000 ? 1000 : 300_000_000);
        }
    }

    private static double roots(int count) {
        double total = 0;
        for (int i = 1; i < count; i++) {
            total += Math.sqrt(i);
        }
        return total;
    }
}
