/* Stands in for a JVM that is not HotSpot: it loads the agent that is named, and exits with its result. */
#include <dlfcn.h>
#include <jni.h>

static jint JNICALL get_env(JavaVM *vm, void **env, jint version) {
    (void)vm;
    (void)version;
    *env = NULL;
    return JNI_EVERSION;
}

int main(int argc, char **argv) {
    static const struct JNIInvokeInterface_ functions = {.GetEnv = get_env};
    JavaVM vm = &functions;
    void *agent = argc == 2 ? dlopen(argv[1], RTLD_LAZY) : NULL;
    jint (*on_load)(JavaVM *, char *, void *) = agent ? dlsym(agent, "Agent_OnLoad") : NULL;
    return on_load ? on_load(&vm, NULL, NULL) : 2;
}
