package regionscope.viewer.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import regionscope.viewer.view.AdviceView;
import regionscope.viewer.view.PlacementView;

@Command(name = "advise", description = "Findings, each with its evidence and an action.")
final class AdviseCommand implements Runnable {
    @Mixin
    private Target target;

    @Option(names = "--policies", description = "Also compare the placement policies.")
    private boolean policies;

    @Option(names = "--table", description = "Also show each region's samples by node, and its advised home.")
    private boolean table;

    @Mixin
    private Output output;

    @Override
    public void run() {
        target.use(source -> {
            output.show(source, source.latest(), (page, frame) -> {
                AdviceView.draw(page, frame);
                PlacementView.applied(page, frame);
                if (policies) {
                    PlacementView.policies(page, frame);
                }
                if (table) {
                    PlacementView.table(page, frame);
                }
            });
        });
    }
}
