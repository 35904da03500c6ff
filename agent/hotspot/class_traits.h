/* What the marker must know of the JDK's own classes: which are plumbing, loaders, buffers or linked queues.
 */
#pragma once

#include "mark/description.h"

#include <jni.h>

/* On the agent's thread. Fills in the layout's offsets for direct buffers, or leaves them 0. */
void rs_class_traits_open(JNIEnv *jni, rs_layout *layout);

/* The class's own traits, without those that it inherits. It uses safe reads. */
rs_class_traits rs_class_traits_read(uintptr_t klass);

/* The traits that follow from a name as Class.getName() gives it. */
uint8_t rs_traits_of_name(const char *name);
