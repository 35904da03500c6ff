package regionscope.advice;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Build;
import regionscope.support.Launch;
import regionscope.support.Scratch;
import regionscope.support.Vm;

/** The false-sharing finding's recipe, by the offsets that each JDK gives to a field of each size. */
class PaddingTest {
    private static final List<String> TYPES = List.of("boolean", "short", "int", "long", "Object");
    /** What else the class has: these leave gaps of every size. */
    private static final List<String> OTHERS = List.of("", "byte a;", "int a;", "long a;", "int a; byte b;",
            "long a; short b; Object c; boolean d;");
    /** The line must not be shared, wherever in it the field begins: 128 bytes, less the 8 of alignment. */
    private static final int CLEAR_BYTES = 120;

    private static final List<String> ADVISED = new ArrayList<>();
    private static final List<String> LONGS_ALONE = new ArrayList<>();
    private static String classPath;

    @BeforeAll
    static void compileChains() throws IOException {
        StringBuilder source = new StringBuilder();
        for (String type : TYPES) {
            for (String others : OTHERS) {
                chain(source, ADVISED, "Advised", type, others, fields("long", 16) + fields("byte", 8));
                chain(source, LONGS_ALONE, "Longs", type, others, fields("long", 16));
            }
        }
        Path folder = Scratch.folder();
        Path file = Files.writeString(folder.resolve("Chains.java"), source);
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "--release", "8", "-proc:none",
                file.toString()));
        classPath = folder + ":" + Build.programClassPath();
    }

    private static String fields(String type, int count) {
        return IntStream.range(0, count).mapToObj(i -> type + " pad" + type + i + ";").collect(Collectors.joining());
    }

    private static void chain(StringBuilder source, List<String> names, String prefix, String type, String others,
            String padding) {
        String name = prefix + names.size();
        names.add(name);
        source.append("""
                class %1$sOthers { %2$s }
                class %1$sBefore extends %1$sOthers { %3$s }
                class %1$sField extends %1$sBefore { volatile %4$s hot; }
                class %1$s extends %1$sField { %3$s }
                """.formatted(name, others, padding, type));
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void theFieldIsAloneOnItsLines(Vm vm) {
        List<String> layouts = new ArrayList<>(List.of("-XX:+UseCompressedOops", "-XX:-UseCompressedOops"));
        if (vm.jdk() >= 25) {
            layouts.add("-XX:+UseCompactObjectHeaders");
        }
        for (String layout : layouts) {
            List<String> names = new ArrayList<>(ADVISED);
            names.addAll(LONGS_ALONE);
            List<Integer> clear = Launch.of(vm, "FieldGaps", names.toArray()).flags(layout, "-cp", classPath).run().ok()
                    .lines().map(Integer::valueOf).toList();
            for (int i = 0; i < ADVISED.size(); i++) {
                assertTrue(clear.get(i) >= CLEAR_BYTES, ADVISED.get(i) + " with " + layout + ": " + clear.get(i));
            }
            boolean fillsGapsOfSuperclasses = vm.jdk() >= 15;
            assertEquals(fillsGapsOfSuperclasses, clear.stream().anyMatch(bytes -> bytes < CLEAR_BYTES));
        }
    }
}
