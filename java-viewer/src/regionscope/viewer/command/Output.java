package regionscope.viewer.command;

import java.io.PrintWriter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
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
        void draw(Page page, Frame frame, int screenRows);
    }

    void show(Source source, boolean withReferences, View view) {
        PrintWriter out = spec.commandLine().getOut();
        Frame frame = source.latest();
        if (json) {
            Document.write(frame, withReferences, out);
            out.println();
        } else {
            Terminal.Size size = Terminal.size(out);
            Page page = Summary.title(frame, source.live(), size.columns());
            // The shell's prompt takes the last row.
            view.draw(page, frame, size.rows() - 1);
            page.print(out);
        }
    }
}
