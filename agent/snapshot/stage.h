/* A stage fills its section of the snapshot. The loop calls the stages in the order of the declarations
 * below, and stops them in reverse. Every hook is optional, and none can fail: a stage that cannot work
 * says why in the snapshot's features. After stop, start may come again. */
#pragma once

#include "snapshot/options.h"
#include "snapshot/snapshot.h"

#include <jvmti.h>

typedef struct rs_context {
    JavaVM *vm;
    jvmtiEnv
        *jvmti;  /* one for the JVM's life; a stage adds the capabilities and enables the events it needs */
    JNIEnv *jni; /* the calling thread's, inside a local frame; NULL in load at start-up */
    const rs_options *options;
    rs_snapshot *snapshot;
    uint64_t samples_wanted_ns; /* when somebody last gave sample-now; 0 if nobody has */
    uint64_t watched_until_ns;  /* somebody is waiting for a verdict until then */
    bool late;                  /* attached to a running JVM */
    bool catching_up; /* in refresh: the regions are read again for a new marking, so begin no other */
    bool exiting;     /* in stop: the JVM is exiting, so only quieten what could still run */
} rs_context;

typedef struct rs_stage {
    /* On the loading thread, before each start: in Agent_OnLoad or Agent_OnAttach. Keep it short. */
    void (*load)(rs_context *context);
    /* On the main thread just before the application runs, or on the loading thread right after load.
     * Only for what must not miss the application's first steps. */
    void (*init)(rs_context *context);

    /* These run on the agent's thread. */
    void (*start)(rs_context *context);
    void (*configure)(rs_context *context); /* after start, and whenever the options have changed */
    void (*refresh)(rs_context *context);   /* every interval= */
    void (*digest)(rs_context *context);    /* after all refreshes: once a second, and after each request */
    void (*stop)(rs_context *context);      /* no event hook is running, and none starts afterwards */
    /* A stage with load or init is also stopped when it will not start; jni may then be NULL. */

    /* JVMTI events, on the JVM's threads, from load until stop. */
    void (*thread_start)(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
    void (*thread_end)(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
    void (*pause_start)(void);
    void (*pause_finish)(void);
    void (*native_bind)(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID method, void *address, void **new_address);
    void (*allocation)(jvmtiEnv *jvmti, JNIEnv *jni, jobject sampled, jclass type, jlong size);
} rs_stage;

extern const rs_stage rs_heap_stage;
extern const rs_stage rs_collections_stage;
extern const rs_stage rs_threads_stage;
extern const rs_stage rs_api_stage;
extern const rs_stage rs_liveness_stage;
extern const rs_stage rs_history_stage;
extern const rs_stage rs_memory_stage;
extern const rs_stage rs_sampling_stage;
extern const rs_stage rs_pins_stage;
extern const rs_stage rs_natives_stage;
extern const rs_stage rs_allocations_stage;
extern const rs_stage rs_placement_stage;
extern const rs_stage rs_advice_stage;
