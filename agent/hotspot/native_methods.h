/* A class's native methods and the code that they are bound to, read from the JVM's own records. JVMTI does
 * not give that code, and on JDK 8 is very slow to list the methods of a large application. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

/* Checks the layout against methods whose code is known, so call it before any is wrapped. If it returns
 * false, rs_each_bound_native may not be used. */
bool rs_native_methods_open(jvmtiEnv *jvmti, JNIEnv *jni);

typedef struct rs_bound_native {
    const char *class_signature; /* "Ljava/lang/Thread;" */
    const char *name, *descriptor;
    bool is_static;
    void *code; /* a stub in libjvm while the method has not been looked up */
} rs_bound_native;

typedef void rs_native_visitor(jclass type, const rs_bound_native *method, void *argument);

/* False if the class could not be read. It causes no safepoint. */
bool rs_each_bound_native(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, rs_native_visitor *visit,
                          void *argument);

/* The JVM warns on stdout when a method of one of its own classes is bound anew, from JDK 12 on. */
bool rs_rebinding_is_silent(jvmtiEnv *jvmti, JNIEnv *jni, int release, jclass type);

/* Whether the JVM's Method at this address has bytecode. False if it cannot be read. */
bool rs_method_is_java(uintptr_t method);
