package regionscope.support;

import static org.junit.jupiter.api.Assertions.fail;

import com.google.gson.JsonObject;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A running JVM under test. Closing it fails the test if it crashed, or hangs on SIGTERM. */
public final class Target extends Child {
    private static final String CRASH_BANNER = "A fatal error has been detected";

    private final Vm vm;
    private final Path folder;

    public Target(Vm vm, ProcessBuilder builder, Path folder) {
        super(builder);
        this.vm = vm;
        this.folder = folder;
    }

    public Vm vm() {
        return vm;
    }

    /** Its working directory, which is its own. */
    public Path folder() {
        return folder;
    }

    /** Runs {@code regionscope COMMAND PID ARGUMENT...}. */
    public Result viewer(String command, Object... arguments) {
        List<Object> words = new ArrayList<>(List.of(command, pid()));
        words.addAll(List.of(arguments));
        return Viewer.run(words.toArray());
    }

    /** The same with --json; it must succeed. */
    public JsonObject json(String command, Object... arguments) {
        List<Object> words = new ArrayList<>(List.of(arguments));
        words.add("--json");
        return viewer(command, words.toArray()).json();
    }

    /** Repeats {@code status --json} until the document passes, or the JVM is gone. */
    public JsonObject awaitStatus(String what, Predicate<JsonObject> passes) {
        JsonObject document = Await.until(what, () -> process().isAlive() ? json("status") : null,
                status -> status == null || passes.test(status));
        return document != null ? document : fail("while waiting for " + what + ", the JVM ended: " + this);
    }

    /** Runs its own JDK's jcmd on it, which must succeed. */
    public String jcmd(String... words) {
        List<String> command = jdkTool("jcmd");
        command.add(String.valueOf(pid()));
        command.addAll(List.of(words));
        return Command.run(command).ok();
    }

    /** The same diagnostic command without jcmd's start-up: it is sent from this JVM. */
    public String diagnose(String... words) {
        try {
            VirtualMachine attached = VirtualMachine.attach(String.valueOf(pid()));
            try (InputStream answer = (InputStream) attached.getClass().getMethod("executeJCmd", String.class)
                    .invoke(attached, String.join(" ", words))) {
                // Not readAllBytes: JDK 17's attach stream mishandles a read at an offset.
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                answer.transferTo(bytes);
                return bytes.toString(StandardCharsets.UTF_8);
            } finally {
                attached.detach();
            }
        } catch (AttachNotSupportedException | IOException | ReflectiveOperationException e) {
            return fail(String.join(" ", words) + " failed on " + this, e);
        }
    }

    /** Runs its own JDK's jstat, which must succeed. The caller names the target: local://PID or file:PATH. */
    public String jstat(String... words) {
        List<String> command = jdkTool("jstat");
        command.add("-J-Djstat.showUnsupported=true");
        command.addAll(List.of(words));
        return Command.run(command).ok();
    }

    @Override
    public void close() {
        super.close();
        File[] reports = folder.toFile().listFiles((parent, name) -> name.startsWith("hs_err_pid"));
        if (reports != null && reports.length > 0) {
            fail("the JVM crashed, see " + keep(reports[0].toPath()) + "\n" + this);
        }
        if (stdout().contains(CRASH_BANNER) || List.of(132, 134, 135, 139).contains(process().exitValue())) {
            fail("the JVM crashed: " + this);
        }
    }

    private List<String> jdkTool(String name) {
        return new ArrayList<>(List.of(vm.tool(name), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"));
    }

    private static Path keep(Path report) {
        try {
            Path kept = Files.createDirectories(Build.DIR.resolve("crashes")).resolve(report.getFileName());
            return Files.copy(report, kept, StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
