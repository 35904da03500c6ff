package cases;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.zip.Deflater;
import sun.misc.Unsafe;

/** Memory that grows outside the heap, by about 3 MB a second. Each cured form does what the finding's action says. */
public final class Outside {
    private static final int FRAME_BYTES = 160 << 10;
    private static final int BOUND = 20;

    private Outside() {
    }

    private static <T> void keep(List<T> list, T item) {
        list.add(item);
        if (Service.cured && list.size() > BOUND) {
            list.remove(0);
        }
    }

    static final class Classes extends Service {
        static final List<Object> PROXIES = new ArrayList<>();
        private final ClassLoader shared = new URLClassLoader(new URL[0]);

        @Override
        void step(long number) {
            for (int i = 0; i < 7; i++) {
                keep(PROXIES, Proxy.newProxyInstance(cured ? shared : new URLClassLoader(new URL[0]),
                        new Class<?>[] {List.class}, (self, method, given) -> null));
            }
        }
    }

    /** As many classes, which nothing keeps. */
    static final class DeadClasses extends Service {
        @Override
        void step(long number) {
            for (int i = 0; i < 7; i++) {
                scratch = Proxy.newProxyInstance(new URLClassLoader(new URL[0]), new Class<?>[] {List.class},
                        (self, method, given) -> null);
            }
        }
    }

    static final class Pools extends Service {
        @Override
        void step(long number) throws Exception {
            lookUp();
        }

        private static void lookUp() throws Exception {
            ExecutorService pool = pool(1);
            pool.submit(() -> 1).get();
            if (cured) {
                pool.shutdown();
            }
        }
    }

    static final class Zips extends Service {
        static final List<Deflater> STREAMS = new ArrayList<>();
        private final byte[] text = new byte[64 << 10];
        private final byte[] packed = new byte[80 << 10];

        Zips() {
            new Random(1).nextBytes(text);
        }

        @Override
        void step(long number) {
            if (number % 3 == 0) {
                return;
            }
            Deflater zip = new Deflater();
            zip.setInput(text);
            zip.deflate(packed);
            keep(STREAMS, zip);
            if (cured) {
                zip.end();
            }
        }
    }

    static final class Direct extends Service {
        static final List<ByteBuffer> FRAMES = new ArrayList<>();

        @Override
        void step(long number) {
            keep(FRAMES, ByteBuffer.allocateDirect(FRAME_BYTES));
        }
    }

    /** A second list has a view of each buffer. */
    static final class Views extends Service {
        static final List<ByteBuffer> FRAMES = new ArrayList<>();
        static final List<ByteBuffer> VIEWS = new ArrayList<>();

        @Override
        void step(long number) {
            ByteBuffer frame = ByteBuffer.allocateDirect(FRAME_BYTES);
            keep(FRAMES, frame);
            keep(VIEWS, frame.duplicate());
        }
    }

    /** As many buffers, which nothing keeps. */
    static final class DeadBuffers extends Service {
        @Override
        void step(long number) {
            scratch = ByteBuffer.allocateDirect(FRAME_BYTES);
        }
    }

    /** One of Netty's packets in ten is dropped without release(). */
    static final class Unreleased extends Service {
        @Override
        void step(long number) {
            for (int i = 0; i < 10; i++) {
                ByteBuf packet = PooledByteBufAllocator.DEFAULT.directBuffer(128 << 10).writeZero(128 << 10);
                if (i > 0 || cured) {
                    packet.release();
                }
            }
        }
    }

    private static Unsafe unsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A library's wrapper of native memory, which it frees when it is closed or collected. */
    static final class Image {
        private static final Unsafe UNSAFE = unsafe();
        private long pixels = UNSAFE.allocateMemory(FRAME_BYTES);

        Image() {
            UNSAFE.setMemory(pixels, FRAME_BYTES, (byte) 1);
        }

        synchronized void close() {
            UNSAFE.freeMemory(pixels);
            pixels = 0;
        }

        @Override
        protected void finalize() {
            close();
        }
    }

    static final class Images extends Service {
        static final List<Image> SHOWN = new ArrayList<>();

        @Override
        void step(long number) {
            Image image = new Image();
            keep(SHOWN, image);
            if (cured) {
                image.close();
            }
        }
    }

    /** Stands for a native library that forgets to free. */
    static final class Malloc extends Service {
        private final Unsafe unsafe = unsafe();

        @Override
        void step(long number) {
            long block = unsafe.allocateMemory(FRAME_BYTES);
            unsafe.setMemory(block, FRAME_BYTES, (byte) 1);
            if (cured) {
                unsafe.freeMemory(block);
            }
        }
    }
}
