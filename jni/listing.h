/* Walks over JVMTI's lists, however long, without upsetting -Xcheck:jni's count of local references. */
#pragma once

#include <jvmti.h>

/* Each visit has a local frame of its own, and must leave no exception pending. */
typedef void rs_visit(jobject item, void *argument);

void rs_each_class(jvmtiEnv *jvmti, JNIEnv *jni, rs_visit *visit, void *argument);
void rs_each_thread(jvmtiEnv *jvmti, JNIEnv *jni, rs_visit *visit, void *argument);
