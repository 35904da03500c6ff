/* The loaded classes, in the units in which the JVM unloads them, and the roots that each unit has. */
#pragma once

#include "mark/description.h"

#include <jvmti.h>

/* Fills in the description's classes and units, as rs_description_read says. The classes of the JDK's own
 * loaders, the application's among them, are unit 0. */
const char *rs_class_list_read(jvmtiEnv *jvmti, JNIEnv *jni, rs_heap_description *heap);
void rs_class_list_free(rs_heap_description *heap);

/* The class of the loader whose own classes a unit has; 0 for unit 0, and for a hidden or an anonymous class,
 * which is a unit by itself. It is safe on any thread, even after the unit was unloaded. */
uintptr_t rs_unit_loader_klass(const rs_heap_description *heap, uint32_t unit);

/* Visits the roots of the loaders that are in no unit of the list that is open: those that have no class of
 * their own, or got their first since. They may be dead. Returns false if the visitor has ended the visit. */
bool rs_guess_unlisted_loaders(bool in_safepoint, rs_root_visitor *visitor, void *argument);
