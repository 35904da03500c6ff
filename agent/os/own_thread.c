#include "os/own_thread.h"

#include <pthread.h>

int rs_own_thread_start(void *(*run)(void *), void *argument, size_t stack_bytes) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    (void)pthread_attr_setstacksize(&attributes, stack_bytes);
    (void)pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    error = pthread_create(&thread, &attributes, run, argument);
    (void)pthread_attr_destroy(&attributes);
    return error;
}

void rs_own_thread_name(const char *name) {
    (void)pthread_setname_np(pthread_self(), name);
}
