package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

/** What the tests of the viewer assert again and again. */
public final class ViewerChecks {
    private ViewerChecks() {
    }

    /** One line on standard error that holds each phrase, nothing on standard output, and this status. */
    public static void refused(Result result, int status, String... phrases) {
        assertEquals(status, result.status(), result::toString);
        assertEquals("", result.out());
        assertTrue(result.err().startsWith("regionscope: ") && result.err().lines().count() == 1, result::toString);
        shows(result.err(), phrases);
    }

    /** Runs of spaces and line breaks count as one space. */
    public static void shows(String text, String... phrases) {
        String flat = text.replaceAll("\\s+", " ");
        for (String phrase : phrases) {
            assertTrue(flat.contains(phrase), () -> "'" + phrase + "' is not in:\n" + text);
        }
    }

    public static void lacks(String text, String... phrases) {
        String flat = text.replaceAll("\\s+", " ");
        for (String phrase : phrases) {
            assertFalse(flat.contains(phrase), () -> "'" + phrase + "' is in:\n" + text);
        }
    }

    public static void obeysNothing(String text) {
        assertFalse(text.chars().anyMatch(c -> c != '\n' && (Character.isISOControl(c) || c == 0x202e)), text);
    }

    public static Target subject(Launch launch) {
        Target target = launch.start();
        target.expect("ready");
        return target;
    }

    public static Launch subject(Vm vm) {
        return Launch.of(vm, "ViewerSubject").flags("-Xmx64m");
    }
}
