/** Makes a JVM of 21 or later one that runs virtual threads. */
final class Carriers {
    private Carriers() {
    }

    static String start() throws ReflectiveOperationException, InterruptedException {
        Runnable task = Thread::yield;
        ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
        return "ok";
    }
}
