package regionscope.support;

import static org.junit.platform.engine.discovery.ClassNameFilter.includeClassNamePatterns;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.commons.PreconditionViolationException;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs JUnit with one line for each test as it ends. Usage: {@code Runner COUNTS [CLASS[#METHOD-PREFIX]...]};
 * the file COUNTS receives the numbers passed, failed and skipped, and then a line for each failure.
 */
public final class Runner implements TestExecutionListener {
    private final Map<TestIdentifier, Long> started = new ConcurrentHashMap<>();
    private final List<String> failures = new ArrayList<>();
    private int passed;
    private int skipped;

    public static void main(String[] args) throws IOException {
        List<String> names = Arrays.asList(args).subList(1, args.length);
        PostDiscoveryFilter named = test -> FilterResult.includedIf(names.isEmpty() || isNamed(test, names));
        Runner runner = new Runner();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(selectPackage("regionscope"))
                .filters(EngineFilter.includeEngines("junit-jupiter"), includeClassNamePatterns(".*Test"), named)
                .configurationParameter("junit.jupiter.params.displayname.default", "{arguments}")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", String.valueOf(!Soak.LONG))
                .configurationParameter("junit.jupiter.execution.parallel.mode.classes.default", "concurrent")
                .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
                .configurationParameter("junit.jupiter.execution.parallel.config.fixed.parallelism", "3")
                .configurationParameter("junit.jupiter.execution.parallel.config.fixed.max-pool-size", "3")
                .build(), runner);
        runner.failures.forEach(name -> System.out.println("failed: " + name));
        Files.writeString(Path.of(args[0]), runner.passed + " " + runner.failures.size() + " " + runner.skipped + "\n"
                + String.join("\n", runner.failures));
        System.exit(runner.failures.isEmpty() ? 0 : 1);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        started.put(test, System.nanoTime());
    }

    @Override
    public synchronized void executionSkipped(TestIdentifier test, String reason) {
        skipped++;
        System.out.println("skip  " + name(test) + ": " + reason);
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
        double seconds = (System.nanoTime() - started.remove(test)) / 1e9;
        Throwable problem = result.getThrowable().orElse(null);
        if (problem == null) {
            if (test.isTest()) {
                passed++;
                System.out.printf("ok    %s (%.1f s)%n", name(test), seconds);
            }
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            executionSkipped(test, problem.getMessage());
        } else if (Vm.narrowed() && problem instanceof PreconditionViolationException
                && problem.getMessage().contains("at least one set of arguments")) {
            executionSkipped(test, "none of its JVMs was asked for");
        } else {
            failures.add(String.format("%s: %.300s", name(test), problem).replaceAll("\\s+", " "));
            System.out.printf("FAIL  %s (%.1f s)%n", name(test), seconds);
            dropForeignFrames(problem);
            problem.printStackTrace(System.out);
        }
    }

    private static boolean isNamed(TestDescriptor test, List<String> names) {
        return test.getSource().orElse(null) instanceof MethodSource method && names.stream()
                .anyMatch(name -> name(method).startsWith(name.contains("#") ? name : name + "#"));
    }

    private static String name(MethodSource method) {
        return method.getJavaClass().getSimpleName() + "#" + method.getMethodName();
    }

    private static String name(TestIdentifier test) {
        String label = test.getDisplayName().replaceAll("\\p{Cntrl}", "?");
        if (test.getSource().orElse(null) instanceof MethodSource method) {
            return name(method) + (label.startsWith(method.getMethodName() + "(") ? "" : " [" + label + "]");
        }
        return label;
    }

    private static void dropForeignFrames(Throwable problem) {
        problem.setStackTrace(Arrays.stream(problem.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("regionscope.")).toArray(StackTraceElement[]::new));
        Arrays.stream(problem.getSuppressed()).forEach(Runner::dropForeignFrames);
        if (problem.getCause() != null) {
            dropForeignFrames(problem.getCause());
        }
    }
}
