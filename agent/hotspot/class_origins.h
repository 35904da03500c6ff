/* Where the loaded classes came from. For the agent's thread. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

typedef enum rs_origin {
    RS_ORIGIN_FOLDER, /* loaded from one, or from the folder of classes in an archive */
    RS_ORIGIN_MAIN    /* the class whose main method the launcher called */
} rs_origin;

/* The name is as Class.getName() gives it. */
typedef void rs_origin_visitor(const char *class_name, rs_origin origin, void *argument);

void rs_visit_class_origins(jvmtiEnv *jvmti, JNIEnv *jni, rs_origin_visitor *visitor, void *argument);
