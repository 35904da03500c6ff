import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.Deflater;

/** Calls native methods of every signature N times for each line "N", and prints a digest of the results. */
public final class Signatures {
    private static final byte[] HUGE = new byte[8 << 20];
    private static final RuntimeException PROBLEM = new IllegalStateException();

    static {
        System.loadLibrary("signatures");
    }

    private Signatures() {
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            long digest = 0;
            for (int round = Integer.parseInt(line); round > 0; round--) {
                digest = digest * 31 + callAll(round * 0x9E3779B97F4A7C15L);
            }
            nap(HUGE, 20);
            Deflater deflater = new Deflater();
            deflater.setInput(HUGE, 0, 100);
            deflater.finish();
            byte[] packed = new byte[100];
            Adler32 checksum = new Adler32();
            checksum.update(packed, 0, deflater.deflate(packed));
            deflater.end();
            System.out.println(digest + checksum.getValue());
        }
    }

    private static int callAll(long seed) {
        Signatures self = new Signatures();
        int[][] array = {};
        Object caught = null;
        try {
            fail(PROBLEM);
        } catch (IllegalStateException e) {
            caught = e;
        }
        return Arrays.hashCode(new Object[] {
            echoBoolean(seed < 0), echoByte((byte) seed), echoChar((char) seed), echoShort((short) seed),
            echoInt((int) seed), echoLong(seed), Float.floatToRawIntBits(echoFloat(seed)),
            Double.doubleToRawLongBits(echoDouble(Double.longBitsToDouble(seed))), echoObject(self) == self,
            echoObject(null) == null, echoArray(array) == array, caught == PROBLEM, descend(3),
            self.mix((byte) seed, 1.5f, (short) seed, -2.25, (char) seed, 3f, seed < 0, 4, (int) seed, 5f, seed >> 40,
                    6, new int[7], 8f, (byte) -9, 10, self, 11f, (short) -12, 13),
        });
    }

    private static int descend(int depth) {
        return depth == 0 ? 0 : callBack(depth - 1);
    }

    private static native boolean echoBoolean(boolean value);

    private static native byte echoByte(byte value);

    private static native char echoChar(char value);

    private static native short echoShort(short value);

    private static native int echoInt(int value);

    private static native long echoLong(long value);

    private static native float echoFloat(float value);

    private static native double echoDouble(double value);

    private static native Object echoObject(Object value);

    private static native int[][] echoArray(int[][] value);

    private synchronized native double mix(byte a, float b, short c, double d, char e, float f, boolean g, double h,
            int i, float j, long k, double l, int[] m, float n, byte o, double p, Object q, float r, short s, double t);

    private static native long fail(Throwable problem);

    private static native int callBack(int depth);

    private static native void nap(byte[] array, int millis);
}
