import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** Holds byte arrays. Commands: "hold COUNT BYTES" adds some, "drop" lets all go; each prints "held COUNT". */
public final class Buffers {
    private static final List<byte[]> HELD = new ArrayList<>();

    private Buffers() {
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            if (words[0].equals("drop")) {
                HELD.clear();
            } else {
                hold(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            }
            System.out.println("held " + HELD.size());
        }
    }

    private static void hold(int count, int bytes) {
        for (int i = 0; i < count; i++) {
            HELD.add(new byte[bytes]);
        }
    }
}
