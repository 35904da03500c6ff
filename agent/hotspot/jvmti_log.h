/* From JDK 11 the JVM logs a line whenever it tells an agent of an OutOfMemoryError, by default on the
 * application's standard output. These turn that tag off there and on again, as jcmd's VM.log would. They
 * leave alone an output whose level the user has changed, or for which the user has named the tag. */
#pragma once

#include <jvmti.h>

void rs_jvmti_log_mute(jvmtiEnv *jvmti, JNIEnv *jni);
void rs_jvmti_log_restore(JNIEnv *jni);
