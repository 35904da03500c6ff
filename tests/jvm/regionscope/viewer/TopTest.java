package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.ViewerChecks.subject;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Command;
import regionscope.support.MadeCounters;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The viewer on a real terminal: a tmux server of the test's own. */
class TopTest {
    private final Path socket = Scratch.folder().resolve("tmux");

    @BeforeEach
    void openTerminal() {
        tmux("-f", "/dev/null", "new-session", "-d", "-x", "80", "-y", "24", "env -u NO_COLOR PS1='prompt> ' sh");
        screenWith("prompt>");
    }

    @AfterEach
    void closeTerminal() {
        tmux("kill-server");
    }

    @Test
    void fitsFollowsKeysAndResizesAndOutlivesTheJvm() {
        try (Target target = subject(subject(Vm.DEFAULT).agent())) {
            target.ask("busy");
            target.awaitStatus("the agent", document -> true);
            String title = tmux("display", "-p", "#{pane_title}");
            startTop(target.pid());
            List<String> lines = screenWith("evil\\x1b]0;title").lines().toList();
            shows(String.join("\n", lines.subList(1, 3)), "JVM " + target.pid());
            shows(lines.get(23), "q quit");
            shows(String.join("\n", lines), "Heap", "E eden", "Live", "GC");
            assertEquals(title, tmux("display", "-p", "#{pane_title}"));

            tmux("send-keys", "2");
            screenWith("weighs time");
            // F2 is sent as ESC O Q, which must not quit.
            tmux("send-keys", "F2");
            Await.until("the end of the hot view", () -> {
                tmux("send-keys", "NPage");
                return tmux("capture-pane", "-p");
            }, screen -> screen.startsWith("JVM") && screen.contains("Native calls") && screen.contains("↑"));
            tmux("send-keys", "5");
            screenWith("ViewerSubject.KEPT");
            target.ask("allocate");
            tmux("send-keys", "6");
            screenWith("s samples them");
            tmux("send-keys", "s");
            screenWith("at ViewerSubject.allocate");
            tmux("send-keys", "m", "m");
            screenWith("live share");
            for (int[] size : new int[][] {{132, 40}, {50, 12}, {80, 24}}) {
                tmux("resize-window", "-x", "" + size[0], "-y", "" + size[1]);
                Await.until("the new size", () -> tmux("capture-pane", "-p").lines().toList(),
                        shown -> String.join("\n", shown).contains("\nJVM")
                                && shown.get(size[1] - 1).contains("1 status"));
            }
            target.terminate();
            screenWith("exited");
            tmux("send-keys", "q");
            assertRestored();
        }
    }

    @Test
    void restoresTheTerminalOnCtrlCAndOnSigterm() {
        startTop(RecordingTest.SAMPLE);
        screenWith("exited");
        tmux("send-keys", "C-c");
        assertRestored();

        startTop(RecordingTest.SAMPLE);
        screenWith("recorded");
        ProcessHandle.of(Long.parseLong(tmux("display", "-p", "#{pane_pid}").strip())).orElseThrow().children()
                .forEach(ProcessHandle::destroy);
        assertRestored();
    }

    @Test
    void statusFitsOneScreenAndHasColourOnlyOnATerminal() {
        Path file = MadeCounters.random(new Random(9), 4096).withLeak().write();
        type("clear; " + Build.LAUNCHER + " status " + file);
        assertTrue(screenWith("Unavailable").startsWith("When last seen: com.shop.Shop.CARTS grows"));
        assertTrue(tmux("capture-pane", "-p", "-e").contains("\u001b[32m"));
        type("clear; " + Build.LAUNCHER + " status " + file + " | cat; echo piped=$?");
        screenWith("piped=0");
        assertFalse(tmux("capture-pane", "-p", "-e").contains("\u001b["));
    }

    @Test
    void whyShowsItsProgressBesideARedirectedAnswerAndErasesIt() {
        try (Target target = subject(subject(Vm.DEFAULT).agent())) {
            target.awaitStatus("the agent", document -> true);
            type("clear; " + Build.LAUNCHER + " why " + target.pid() + " --markdown >/dev/null; echo status=$?");
            screenWith("Watching for up to 2 min (");
            target.terminate();
            assertEquals("status=0", screenWith("status=0").lines().findFirst().orElseThrow());
        }
    }

    private void startTop(Object target) {
        type("clear; echo before; modes=$(stty -g); " + Build.LAUNCHER + " top " + target
                + "; [ \"$(stty -g)\" = \"$modes\" ]; echo changed=$?");
    }

    private void assertRestored() {
        String screen = screenWith("changed=0");
        assertTrue(screen.startsWith("before") && !screen.contains("q quit"), screen);
        assertEquals("0 1 1", tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}").strip());
    }

    private void type(String line) {
        tmux("send-keys", "-l", line);
        tmux("send-keys", "Enter");
    }

    private String screenWith(String text) {
        return Await.until("'" + text + "'", () -> tmux("capture-pane", "-p"), screen -> screen.contains(text));
    }

    private String tmux(String... words) {
        List<String> command = new ArrayList<>(List.of("tmux", "-u", "-S", socket.toString()));
        command.addAll(List.of(words));
        return Command.run(command).ok();
    }
}
