/* Hooks on the four JNI critical functions. They call whatever was in the JNI function table before them,
 * and otherwise only store into a thread's record: no lock, no allocation, no call into the JVM.
 * Every section is counted. Reading the clock would double the cost of a very short one, so where a site has
 * had thousands of those in a row, only some are timed. */
#pragma once

#include "jni/thread_records.h"

#include <jvmti.h>

typedef struct rs_long_section {
    uint64_t key; /* of the record, which may have been freed by the time that this is read */
    uint32_t record, site;
    uint64_t begin, end;
    uint64_t returned; /* when the JVM's Release came back: it may have run a collection first */
    bool contended;
    uint32_t object_count;
    uintptr_t objects[RS_THREAD_RECORD_OBJECTS];
} rs_long_section;

/* All are called inside a section or at its edge, and are bound by the same rules as the hooks. */
typedef struct rs_critical_callbacks {
    int32_t (*tid)(const JNIEnv *jni);
    /* A value that stands for the native method in progress. */
    uintptr_t (*frame)(JNIEnv *jni);
    /* Where an array is. NULL if the pointer that the JVM hands out says so already. */
    uintptr_t (*locate)(jobject array);
    /* Asked just before a long section ends: whether a collection seems to be waiting. */
    bool (*contended)(void);
    void (*long_section)(const rs_long_section *section);
} rs_critical_callbacks;

/* Hooks the table and opens a round. Both arguments must last, and stay the same, for the process's life. */
jvmtiError rs_critical_install(jvmtiEnv *jvmti, rs_thread_records *records,
                               const rs_critical_callbacks *callbacks);

/* Closes the round and takes the hooks out, unless somebody has hooked the table on top of them: then they
 * stay and only pass calls on. With NULL the table is left alone. */
void rs_critical_remove(jvmtiEnv *jvmti);
