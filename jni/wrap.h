/* Wraps a native method of any signature in a libffi closure that reports each call. */
#pragma once

#include <jni.h>
#include <stdint.h>

/* They run on the calling thread, and must not call into the JVM: an exception may be pending. */
typedef struct rs_call_callbacks {
    /* Returns 0 to leave this call unreported, or a token for the other two. */
    uint64_t (*enter)(void *data, JNIEnv *jni);
    /* For each reference argument that is not null, the receiver included. */
    void (*object)(void *data, jobject object);
    void (*leave)(void *data, uint64_t token);
} rs_call_callbacks;

typedef struct rs_wrap_request {
    const char *descriptor; /* "(I[B)J" */
    jboolean is_static;
    void *target;
    const rs_call_callbacks *callbacks;
    void *data;
} rs_wrap_request;

/* Returns the code to bind in the target's place, or NULL for a bad descriptor or a lack of memory.
 * It is never freed, because a thread may stay inside it for as long as the process lives. */
void *rs_wrap(const rs_wrap_request *request);
