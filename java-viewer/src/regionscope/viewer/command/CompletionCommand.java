package regionscope.viewer.command;

import java.util.Map;
import java.util.TreeSet;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** picocli's own script cannot offer the pids of JVMs, which is what there is most to type. */
@Command(name = "completion", description = "Print the completion script for bash.",
        footer = "%nLoad it with: source <(regionscope completion)")
final class CompletionCommand implements Runnable {
    private static final String SCRIPT = """
            # Completion of regionscope for bash. Where it offers no words, bash offers files.
            _regionscope() {
                local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=''
                if ((COMP_CWORD == 1)); then
                    words='%s --help --version'
                elif [[ $word == -* ]]; then
                    case ${COMP_WORDS[1]} in
            %s        esac
                else
                    case $before in
            %s        *) [[ $word == *[!0-9]* ]] || words=$("$1" list 2>/dev/null | grep -o '^ *[0-9][0-9]*') ;;
                    esac
                fi
                mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
            }
            complete -o default -F _regionscope regionscope
            """;

    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        Map<String, CommandLine> commands = Commands.parser().getSubcommands();
        var options = new StringBuilder();
        var values = new TreeSet<String>();
        commands.forEach((name, command) -> {
            var names = new TreeSet<String>();
            for (OptionSpec option : command.getCommandSpec().options()) {
                names.add(option.longestName());
                if (option.arity().max() > 0) {
                    // A label such as thread|pool lists the choices.
                    String label = option.paramLabel();
                    values.add(branch(String.join("|", option.names()),
                            label.contains("|") ? label.replace('|', ' ') : ""));
                }
            }
            options.append(branch(name, String.join(" ", names)));
        });
        spec.commandLine().getOut()
                .print(SCRIPT.formatted(String.join(" ", commands.keySet()), options, String.join("", values)));
    }

    private static String branch(String pattern, String words) {
        return "        " + pattern + ") words='" + words + "' ;;\n";
    }
}
