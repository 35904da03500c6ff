package regionscope.viewer.jvm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The `stat` file of a process or a thread. One that is gone has no name, and -1 for its start. */
record TaskStat(String name, char state, long cpuTicks, long startTicks) {
    /** Counted from the field behind the name, which is the third in proc(5). */
    private static final int USER_TIME = 11;
    private static final int SYSTEM_TIME = 12;
    private static final int START_TIME = 19;

    static TaskStat of(Path folder) {
        try {
            String line = Files.readString(folder.resolve("stat"), StandardCharsets.ISO_8859_1);
            int nameEnd = line.lastIndexOf(')');
            String[] fields = line.substring(nameEnd + 2).split(" ");
            return new TaskStat(line.substring(line.indexOf('(') + 1, nameEnd), fields[0].charAt(0),
                    Long.parseLong(fields[USER_TIME]) + Long.parseLong(fields[SYSTEM_TIME]),
                    Long.parseLong(fields[START_TIME]));
        } catch (IOException gone) {
            return new TaskStat("", 'X', 0, -1);
        }
    }
}
