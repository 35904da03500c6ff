package regionscope.viewer;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import regionscope.viewer.command.Commands;
import regionscope.viewer.text.Plain;
import regionscope.viewer.text.Terminal;

/** The entry point: runs one command, and turns whatever goes wrong into one line and an exit status. */
public final class Main {
    private Main() {
    }

    public static void main(String[] args) {
        // Left alone, picocli loads these packages at each start to see which converters it can offer.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.exit(run(args, Terminal.standardOutput(), Terminal.standardError()));
    }

    /** Returns the exit status. Several threads may call this at once. */
    public static int run(String[] args, PrintWriter out, PrintWriter err) {
        CommandLine line = Commands.parser(args).setOut(out).setErr(err)
                .setParameterExceptionHandler((wrong, ignored) -> report(wrongCall(wrong), err))
                .setExecutionExceptionHandler((thrown, command, parsed) -> {
                    if (thrown instanceof Failure failure) {
                        return report(failure, err);
                    }
                    throw thrown;
                });
        int status = line.execute(args);
        if (out.checkError() && status == 0) {
            // A reader that has seen enough, such as head, is no failure; a full disk is.
            return Terminal.isPipe(out) ? 0 : report(new Failure("cannot write to standard output"), err);
        }
        err.flush();
        return status;
    }

    private static Failure wrongCall(ParameterException wrong) {
        if (wrong instanceof UnmatchedArgumentException unmatched && wrong.getCommandLine().getParent() == null
                && !unmatched.isUnknownOption()) {
            return Failure.usage("there is no command '" + unmatched.getUnmatched().get(0) + "'; the commands are "
                    + String.join(", ", wrong.getCommandLine().getSubcommands().keySet()));
        }
        String command = wrong.getCommandLine().getCommandSpec().qualifiedName();
        return Failure.usage(wrong.getMessage() + "; see '" + command + " --help'");
    }

    private static int report(Failure failure, PrintWriter err) {
        err.println("regionscope: " + Plain.of(failure.getMessage()));
        err.flush();
        return failure.status();
    }
}
