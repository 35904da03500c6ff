/* Runs our code inside a safepoint, by starting a JVMTI heap walk and aborting it among the roots. */
#pragma once

#include "mark/description.h"

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

/* The callbacks run on the JVM's own thread with the application stopped: no JNI, no JVMTI. */
typedef struct rs_safepoint {
    /* Whether the JVM is to report the roots in stacks and JNI handles, which it cannot be stopped from
     * preparing and which costs time for each thread. */
    bool with_roots;
    jobject thread; /* a global reference to the calling thread */
    void *argument;
    bool (*begin)(void *argument); /* false leaves at once */
    rs_root_visitor *root;         /* likewise; a thread's roots have its JavaThread as their owner */
    void (*work)(void *argument);

    uint64_t requested_ns; /* set before the application is asked to stop */
    uint64_t stall_ns;     /* from then until it has been let go */
} rs_safepoint;

/* Returns NULL, or why the JVM could not be made to call us. It leaves a local reference for each thread. */
const char *rs_safepoint_run(jvmtiEnv *jvmti, JNIEnv *jni, rs_safepoint *safepoint);
