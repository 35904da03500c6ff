package regionscope.viewer.jvm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The text of /proc/PID/status; empty for a process that is gone. */
record ProcessStatus(String text) {
    private static final int SIGQUIT = 3;

    static ProcessStatus of(Path folder) {
        try {
            return new ProcessStatus("\n" + Files.readString(folder.resolve("status"), StandardCharsets.ISO_8859_1));
        } catch (IOException gone) {
            return new ProcessStatus("");
        }
    }

    boolean alive() {
        return !text.isEmpty() && !field("State").startsWith("Z") && !field("State").startsWith("X");
    }

    /** By a signal or a debugger. */
    boolean suspended() {
        return field("State").regionMatches(true, 0, "T", 0, 1);
    }

    String name() {
        return field("Name");
    }

    /** The process, where the folder is that of one of its threads. */
    String group() {
        return field("Tgid");
    }

    /** The pid that the process itself sees, in the innermost of its namespaces. */
    String innerPid() {
        String pids = field("NSpid");
        return pids.isEmpty() ? group() : pids.substring(pids.lastIndexOf('\t') + 1);
    }

    boolean catchesQuit() {
        String mask = field("SigCgt");
        return !mask.isEmpty() && (Long.parseUnsignedLong(mask, 16) >> SIGQUIT - 1 & 1) != 0;
    }

    /** -1 for a process that is gone. */
    int effectiveUid() {
        String[] uids = field("Uid").split("\t");
        return uids.length < 2 ? -1 : Integer.parseUnsignedInt(uids[1]);
    }

    private String field(String key) {
        int at = text.indexOf("\n" + key + ":");
        return at < 0 ? "" : text.substring(at + key.length() + 2, text.indexOf('\n', at + 1)).strip();
    }
}
