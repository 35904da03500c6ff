/* The native side of regionscope-api.jar. The jar finds an agent that is there before it through the one
 * exported function; an agent that comes later finds the jar's classes, in every class loader. */
#pragma once

#include <jvmti.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Any thread may call these, for the rest of the process's life. */
typedef struct rs_api_callbacks {
    bool (*running)(void);
    /* The byte in which a platform thread keeps its choice. It is never unmapped. NULL if there is none. */
    _Atomic uint8_t *(*choice)(JNIEnv *jni, jthread thread);
    /* Sets the calling virtual thread's choice, and returns the one before. */
    uint8_t (*choose_virtual)(JNIEnv *jni, uint8_t choice);
    bool (*selected)(JNIEnv *jni, jthread thread);
} rs_api_callbacks;

/* Until this is called, the API finds no agent. */
void rs_api_offer(const rs_api_callbacks *callbacks);
/* Whether it has looked for one before that. */
bool rs_api_asked_early(void);

/* Connects the API's classes that are loaded already, and has them state their threads' choices again. */
void rs_api_connect(jvmtiEnv *jvmti, JNIEnv *jni);

JNIEXPORT jboolean JNICALL Java_regionscope_api_Bridge_link(JNIEnv *jni, jclass bridge);
