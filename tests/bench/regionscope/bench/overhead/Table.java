package regionscope.bench.overhead;

import java.util.Locale;

/** Prints the results as a Markdown table, each row as soon as it is known. */
final class Table {
    private Table() {
    }

    static void header() {
        row("measure", "with", "result", "target", "");
        row("---", "---", "---", "---", "---");
    }

    static void row(String measure, String with, Object result) {
        row(measure, with, result, "", "");
    }

    static void row(String measure, String with, Object result, String target, boolean met) {
        row(measure, with, result, target, met ? "met" : "MISSED");
    }

    static void row(String measure, String with, Object result, String target, String verdict) {
        System.out.printf("| %-44s | %-13s | %-30s | %-14s | %-9s |%n", measure, with, result, target, verdict);
    }

    static String text(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
