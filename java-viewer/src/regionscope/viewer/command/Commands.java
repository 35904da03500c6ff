package regionscope.viewer.command;

import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import regionscope.viewer.Failure;
import regionscope.viewer.Installation;
import regionscope.viewer.web.ReportCommand;
import regionscope.viewer.web.ServeCommand;

/** The table of commands, and the parser made from it. */
public final class Commands {
    private static final List<Entry> TABLE = List.of(
            new Entry("why", WhyCommand.class),
            new Entry("list", ListCommand.class),
            new Entry("attach", AttachCommand.class),
            new Entry("status", StatusCommand.class),
            new Entry("top", TopCommand.class),
            new Entry("holders", HoldersCommand.class),
            new Entry("memory", MemoryCommand.class),
            new Entry("waste", WasteCommand.class),
            new Entry("allocations", AllocationsCommand.class),
            new Entry("scan", ScanCommand.class),
            new Entry("hot", HotCommand.class),
            new Entry("advise", AdviseCommand.class),
            new Entry("serve", ServeCommand.class),
            new Entry("record", RecordCommand.class),
            new Entry("report", ReportCommand.class),
            new Entry("export", ExportCommand.class),
            new Entry("completion", CompletionCommand.class));

    private record Entry(String name, Class<?> type) {
    }

    private Commands() {
    }

    /** Reflecting on a command takes time, so a call that names one gets a parser for that one alone. */
    public static CommandLine parser(String... args) {
        List<Entry> entries = TABLE;
        for (Entry entry : TABLE) {
            if (args.length > 0 && entry.name.equalsIgnoreCase(args[0])) {
                entries = List.of(entry);
            }
        }
        var parser = new CommandLine(root());
        for (Entry entry : entries) {
            var command = new CommandLine(entry.type);
            command.getCommandSpec().addOption(help()).usageMessage().sortOptions(false);
            parser.addSubcommand(entry.name, command);
        }
        return parser.registerConverter(Duration.class, new Durations()).setExpandAtFiles(false)
                .setSubcommandsCaseInsensitive(true).setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true).setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF));
    }

    private static CommandSpec root() {
        Runnable noCommand = () -> {
            throw Failure.usage("a command is missing; see 'regionscope --help'");
        };
        CommandSpec root = CommandSpec.wrapWithoutInspection(noCommand).name("regionscope")
                .version("regionscope " + Installation.version()).addOption(help())
                .addOption(OptionSpec.builder("-V", "--version").versionHelp(true)
                        .description("Show the version.").build());
        root.usageMessage().description("Tells why a running JVM's memory is full, slow or contended. Start with"
                + " 'why'.").footer("%nA TARGET is a pid, a counter file or a recording.",
                        "Exit status: 0, 1 for a failure, 2 for a wrong call.");
        return root;
    }

    private static OptionSpec help() {
        return OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build();
    }
}
