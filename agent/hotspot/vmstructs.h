/* The tables in which libjvm describes itself. Look-ups search by name: do them once, and keep the result.
 * A name may list alternatives, "G1HeapRegion|HeapRegion", and a field is also sought in the base types. */
#pragma once

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Finds the tables of the library behind vm. False if it is not HotSpot. Call it before any other. */
bool rs_vm_open(JavaVM *vm);

/* -1 if there is no such field. */
ptrdiff_t rs_vm_offset(const char *type, const char *field);
/* The address of a static field, or NULL. */
void *rs_vm_static(const char *type, const char *field);
/* The declared type of a field, or NULL. */
const char *rs_vm_field_type(const char *type, const char *field);
/* 0 if there is no such type. */
size_t rs_vm_size(const char *type);
int64_t rs_vm_constant(const char *name, int64_t otherwise);
/* A symbol that libjvm exports, or NULL. */
void *rs_vm_symbol(const char *name);
/* A class of the boot loader, or NULL. FindClass would run the application's class loader, which takes locks
 * and searches its jars. */
jclass rs_vm_boot_class(JNIEnv *jni, const char *name);
/* Whether an address lies in libjvm's own image. */
bool rs_vm_owns(uintptr_t address);

/* libjvm's static data. */
const uintptr_t *rs_vm_static_words(size_t *count);
/* The next word of libjvm's static data that holds a value, or 0. Begin with after = 0. */
uintptr_t rs_vm_next_copy(uintptr_t value, uintptr_t after);

typedef struct rs_vm_field {
    ptrdiff_t *offset;
    const char *type;
    const char *field;
} rs_vm_field;

/* Stores the offset of each field, and returns whether all exist. */
bool rs_vm_find(const rs_vm_field *wanted, size_t count);

/* One read of a field that the JVM may be changing. */
#define RS_FIELD(type, base, offset) (*(type const volatile *)((uintptr_t)(base) + (uintptr_t)(offset)))
