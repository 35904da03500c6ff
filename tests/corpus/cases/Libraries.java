package cases;

import clojure.java.api.Clojure;
import clojure.lang.IFn;
import com.codahale.metrics.MetricRegistry;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.Random;

/** Leaks through the ordinary use of libraries. */
final class Libraries {
    private Libraries() {
    }

    /** No two are equal. */
    static final class Key {
    }

    /** Two caches are bounded and busy. */
    static final class Guava extends Service {
        static final Cache<Integer, byte[]> PAGES = CacheBuilder.newBuilder().maximumSize(3000).build();
        static final Cache<Integer, byte[]> IMAGES = CacheBuilder.newBuilder().maximumSize(3000).build();
        static final Cache<Key, byte[]> SETTINGS =
                (cured ? CacheBuilder.newBuilder().maximumSize(100) : CacheBuilder.newBuilder()).build();
        private final Random random = new Random(1);

        static byte[] load() {
            return new byte[STEP_BYTES / 10];
        }

        static byte[] render() {
            return new byte[STEP_BYTES / 10];
        }

        @Override
        void step(long number) throws Exception {
            for (int i = 0; i < 50; i++) {
                PAGES.get(random.nextInt(100_000), Guava::render);
                IMAGES.get(random.nextInt(100_000), Guava::render);
            }
            for (int i = 0; i < 10; i++) {
                SETTINGS.get(new Key(), Guava::load);
            }
        }
    }

    static final class Coffee extends Service {
        final com.github.benmanes.caffeine.cache.Cache<Long, byte[]> prices =
                Caffeine.newBuilder().maximumSize(1000).build();
        final com.github.benmanes.caffeine.cache.Cache<Long, byte[]> searches =
                (cured ? Caffeine.newBuilder().maximumSize(100) : Caffeine.newBuilder()).build();

        @Override
        void step(long number) {
            for (long i = 0; i < 10; i++) {
                prices.get(number * 10 + i, key -> new byte[1000]);
                searches.get(number * 10 + i, key -> new byte[STEP_BYTES / 10]);
            }
        }
    }

    /** A timer for each order's path. */
    static final class Meters extends Service {
        static final MetricRegistry METRICS = new MetricRegistry();

        @Override
        void step(long number) {
            for (long i = 0; i < 60; i++) {
                METRICS.timer("get./orders/" + (cured ? "id" : number * 60 + i)).time().stop();
            }
        }
    }

    static final class Memoize extends Service {
        static final IFn RENDER = (IFn) Clojure.var("clojure.core", "load-string").invoke(
                "(defn draw [n] (byte-array 5000)) (def render " + (cured ? "draw" : "(memoize draw)") + ")"
                        + "(fn [n] (render n))");

        @Override
        void step(long number) {
            for (long i = 0; i < 10; i++) {
                scratch = RENDER.invoke(number * 10 + i);
            }
        }
    }
}
