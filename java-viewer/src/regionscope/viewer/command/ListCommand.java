package regionscope.viewer.command;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.AsciiJson;
import regionscope.viewer.jvm.JvmInfo;
import regionscope.viewer.jvm.JvmProcess;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Terminal;
import regionscope.viewer.text.Units;

@Command(name = "list", description = "The JVMs on this machine, and which of them have the agent.")
final class ListCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(names = "--json", description = "Print JSON instead.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        List<JvmInfo> jvms = JvmProcess.all().stream().map(JvmInfo::of).map(ListCommand::withVersion).toList();
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            printJson(jvms, out);
        } else if (jvms.isEmpty()) {
            out.println("No JVM runs that this user may look into.");
        } else {
            printText(jvms, out);
        }
        return 0;
    }

    /** Some JDKs have no release file, but an agent knows. */
    private static JvmInfo withVersion(JvmInfo jvm) {
        if (jvm.version() != null || !jvm.agent()) {
            return jvm;
        }
        try (Source source = Source.open(Long.toString(jvm.pid()))) {
            String version = source.latest().table("jvm").get("version").text();
            return new JvmInfo(jvm.pid(), jvm.user(), version, true, jvm.main());
        } catch (Failure goneOrUnreadable) {
            return jvm;
        }
    }

    private static void printText(List<JvmInfo> jvms, PrintWriter out) {
        var grid = new Grid(">pid", "user", "JDK", "agent", "~main");
        for (JvmInfo jvm : jvms) {
            grid.row(Long.toString(jvm.pid()), known(jvm.user()), known(jvm.version()), jvm.agent() ? "yes" : "no",
                    known(jvm.main()));
        }
        var page = new Page(Terminal.size(out).columns());
        grid.addTo(page, 0);
        page.print(out);
    }

    private static void printJson(List<JvmInfo> jvms, PrintWriter out) throws IOException {
        try (JsonWriter json = AsciiJson.writer(out)) {
            json.beginObject().name("schema").value(1).name("jvms").beginArray();
            for (JvmInfo jvm : jvms) {
                json.beginObject().name("pid").value(jvm.pid()).name("user").value(jvm.user());
                json.name("version").value(jvm.version()).name("agent").value(jvm.agent());
                json.name("main").value(jvm.main()).endObject();
            }
            json.endArray().endObject();
        }
        out.println();
    }

    private static String known(String text) {
        return Objects.requireNonNullElse(text, Units.UNKNOWN);
    }
}
