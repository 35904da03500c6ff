/* Objects and classes at addresses that may be wrong or stale. All reads are safe ones, so each call
 * costs system calls: cache what they return. Valid once rs_heap_stage has started. */
#pragma once

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rs_object {
    uintptr_t klass;        /* the JVM's Klass, checked to be one */
    uint64_t bytes;         /* the whole object; a mirror's static fields included */
    bool mirror;            /* a java.lang.Class */
    uint32_t element_size;  /* 0 unless it is an array */
    uint32_t first_element; /* offset */
    uint32_t length;
} rs_object;

/* False unless a plausible object starts at the address. */
bool rs_object_at(uintptr_t address, rs_object *object);

/* Writes the name as Class.getName() gives it, shortened if it does not fit. */
bool rs_klass_name(uintptr_t klass, char *name, size_t size);

/* Writes the text of a JVM Symbol, shortened if it does not fit. */
bool rs_symbol_text(uintptr_t symbol, char *text, size_t size);

/* The address that a compressed reference stands for; 0 if references are not compressed.
 * Safe in a signal handler. */
uintptr_t rs_narrow_address(uint32_t reference);

/* The address in a copy of a reference field, with safe reads of any forwarding. The heap must be settled. */
uintptr_t rs_slot_address(const char *slot);

/* Where the object behind a JNI reference is, or was a moment ago; 0 if that cannot be told.
 * Plain reads and no lock: safe in a JNI hook. */
uintptr_t rs_handle_address(jobject handle);
