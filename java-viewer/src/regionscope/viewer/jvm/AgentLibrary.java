package regionscope.viewer.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import regionscope.viewer.Failure;
import regionscope.viewer.Installation;

/** Picks the agent for a JVM's architecture, which under emulation or in a container need not be the viewer's. */
final class AgentLibrary {
    private static final String FILE = "libregionscope.so";
    private static final int ELF_MAGIC = 0x7f454c46;
    private static final int CLASS_AT = 4;
    private static final int ORDER_AT = 5;
    private static final int MACHINE_AT = 18;
    private static final int HEAD_BYTES = 20;
    private static final Map<Integer, String> MACHINES = Map.of(3, "x86", 21, "ppc64", 22, "s390x", 40, "arm",
            62, "x86_64", 183, "aarch64", 243, "riscv64", 258, "loongarch64");
    private static final List<String> SUPPORTED = List.of("x86_64", "aarch64");

    private AgentLibrary() {
    }

    /** lib/libregionscope.so if that fits, or else the one in lib/ARCHITECTURE/. */
    static Path of(JvmProcess process) throws IOException {
        String jvm = "JVM " + process.pid();
        if (process.maps("/ld-musl-")) {
            throw new Failure(jvm + " runs on musl, as in Alpine, and the agent needs glibc");
        }
        // An emulator is the process's executable, so the JVM's library says more; but an upgrade may have removed it.
        Path code = process.inside(process.mapped("/libjvm.so").orElse("/"));
        String wanted = architecture(Files.isRegularFile(code) ? code : process.file("exe"));
        Path folder = Installation.libraries();
        for (Path library : List.of(folder.resolve(FILE), folder.resolve(wanted).resolve(FILE))) {
            if (Files.isRegularFile(library) && architecture(library).equals(wanted)) {
                return library;
            }
        }
        if (!SUPPORTED.contains(wanted)) {
            throw new Failure(jvm + " is built for " + wanted + ", and the agent exists only for "
                    + String.join(" and ", SUPPORTED));
        }
        throw new Failure(jvm + " is built for " + wanted + ", and " + folder + " has no agent for that; use the"
                + " viewer of the package for linux-" + wanted);
    }

    private static String architecture(Path file) throws IOException {
        ByteBuffer head;
        try (InputStream in = Files.newInputStream(file)) {
            head = ByteBuffer.wrap(in.readNBytes(HEAD_BYTES));
        }
        if (head.limit() < HEAD_BYTES || head.getInt(0) != ELF_MAGIC) {
            throw new Failure(file + " is damaged: it is no ELF file");
        }
        head.order(head.get(ORDER_AT) == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        int machine = head.getChar(MACHINE_AT);
        return MACHINES.getOrDefault(machine, "ELF machine " + machine) + (head.get(CLASS_AT) == 1 ? " (32-bit)" : "");
    }
}
