#include "hotspot/thread_starts.h"

#include "hotspot/java_thread.h"
#include "hotspot/stacks.h"
#include "os/imports.h"

#include <pthread.h>

enum { MOST_STARTS = 16 };

static JavaVM *_Atomic java_vm;
/* It guards the starts, and the reader of frames. A starting thread never waits for it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    uintptr_t thread;
    rs_thread_start start;
} starts[MOST_STARTS];
static size_t start_count;

/* HotSpot gives each new thread its own record as the argument. */
static int create_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*run)(void *),
                         void *thread) {
    int error = pthread_create(id, attributes, run, thread);
    JavaVM *vm = java_vm;
    JNIEnv *jni = NULL;
    if (error || (*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_1_8) != JNI_OK ||
        pthread_mutex_trylock(&lock) != 0)
        return error;
    if (start_count < MOST_STARTS) {
        rs_thread_start *start = &starts[start_count].start;
        start->depth = rs_own_methods(rs_java_thread_of(jni), start->methods, RS_STARTER_DEPTH);
        starts[start_count].thread = (uintptr_t)thread;
        start_count += start->depth > 0;
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

void rs_thread_starts_watch(JavaVM *vm, bool wanted) {
    static bool watching;
    if (wanted == watching)
        return;
    watching = wanted;
    java_vm = vm;
    void *plain = (void *)pthread_create;
    void *watched = (void *)create_thread;
    rs_import_redirect("libjvm.so", "pthread_create", wanted ? plain : watched, wanted ? watched : plain);
}

void rs_thread_starts_take(void (*visitor)(const rs_thread_start *start, void *argument), void *argument) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < start_count; i++) {
        starts[i].start.tid = rs_java_thread_tid_at(starts[i].thread);
        visitor(&starts[i].start, argument);
    }
    start_count = 0;
    pthread_mutex_unlock(&lock);
}
