/* Roots in handles: JNI's and the JVM's own. Reads are safe ones unless careful is false. Each visit returns
 * false if the visitor has ended it. Private to hotspot/. */
#pragma once

#include "mark/description.h"

#include <jni.h>

/* Finds the tables by a global reference of the caller's. */
bool rs_handles_open(jobject global);

/* Whether the JVM keeps its own roots in handles, as from JDK 14 on, and they were found. */
bool rs_has_jvm_handles(void);

bool rs_visit_jni_globals(rs_address_visitor *visitor, void *argument);
bool rs_visit_jvm_handles(rs_address_visitor *visitor, void *argument);

/* The address in a handle's contents, or in the handle at a place; 0 for none. */
uintptr_t rs_root_in(uintptr_t reference, bool careful);
uintptr_t rs_root_at(uintptr_t slot, bool careful);

/* One of a chain of blocks. JNI's handles and those of class loaders are kept alike. */
#define RS_BLOCK_HANDLES 32
typedef struct rs_handle_block {
    uintptr_t handles[RS_BLOCK_HANDLES];
    uint32_t count;
    uintptr_t next;
} rs_handle_block;

/* A thread's JNI references, and the handles of the JVM's code that it is running. Accepts 0. */
bool rs_guess_local_handles(uintptr_t block, rs_address_visitor *visitor, void *argument);
bool rs_guess_handle_area(uintptr_t address, rs_address_visitor *visitor, void *argument);
