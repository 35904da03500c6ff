/* The counts of direct memory that Java code keeps: the JDK's, and Netty's for its buffers without a cleaner.
 * These read static fields, of classes that are initialised already, and run no Java code. For the agent's
 * thread. */
#pragma once

#include "snapshot/memory.h"

#include <jvmti.h>

/* Looks through the loaded classes for copies of Netty, under any package name. Milliseconds. */
void rs_direct_memory_find_netty(jvmtiEnv *jvmti, JNIEnv *jni);

/* The sum of all the counts, and the sum at which the first of them would reach its limit. */
rs_gauge rs_direct_memory_gauge(jvmtiEnv *jvmti, JNIEnv *jni);

void rs_direct_memory_close(JNIEnv *jni);
