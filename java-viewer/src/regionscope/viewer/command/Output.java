package regionscope.viewer.command;

import java.io.PrintWriter;
import java.util.function.ObjIntConsumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Document;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Terminal;
import regionscope.viewer.view.Summary;

/** The choice between a command's own text and the one JSON document, as a mixin. */
final class Output {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(names = "--json", description = "Print the JSON document instead.")
    private boolean json;

    /** Fills a page that has its title. */
    interface View {
        void draw(Page page, Frame frame);
    }

    PrintWriter writer() {
        return spec.commandLine().getOut();
    }

    /** For an option that also chooses the form of the output. */
    void refuseWith(String option, boolean given) {
        if (given && json) {
            throw Failure.usage("give only one of " + option + " and --json");
        }
    }

    void show(Source source, Frame frame, View view) {
        show(source, frame, false, view);
    }

    void show(Source source, Frame frame, boolean withReferences, View view) {
        print(frame, withReferences, (page, screenRows) -> {
            Summary.title(page, frame, source.live());
            view.draw(page, frame);
        });
    }

    /** `text` gets an empty page, and the rows of the screen. */
    void print(Frame frame, boolean withReferences, ObjIntConsumer<Page> text) {
        PrintWriter out = writer();
        if (json) {
            Document.write(frame, withReferences, out);
            out.println();
        } else {
            Terminal.Size size = Terminal.size(out);
            var page = new Page(size.columns());
            // The shell's prompt takes the last row.
            text.accept(page, size.rows() - 1);
            page.print(out);
        }
    }
}
