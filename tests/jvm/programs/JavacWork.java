import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Usage: {@code JavacWork ROUNDS SOURCE-FOLDER CLASS-PATH}. Compiles the folder into the working directory. */
public final class JavacWork {
    public static void main(String[] args) throws IOException {
        List<String> words = new ArrayList<>(
                Arrays.asList("-d", ".", "-proc:none", "-encoding", "UTF-8", "-cp", args[2]));
        try (Stream<String> files = Files.walk(Paths.get(args[1])).map(String::valueOf)) {
            files.filter(name -> name.endsWith(".java")).sorted().forEach(words::add);
        }
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, words.toArray(new String[0])) != 0) {
                throw new IllegalStateException("the sources do not compile");
            }
        }
    }
}
