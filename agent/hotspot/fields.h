/* The names of fields, from the JVM's own description of a class. All reads are safe ones, so each call
 * costs system calls: cache what they return. Only the agent's thread calls these. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if this JVM describes fields in a way that we do not know; then no field is ever found. */
bool rs_fields_open(void);

/* The field at an offset in an instance, inherited or not; or with is_static, in the class's mirror. */
bool rs_field_name(uintptr_t klass, uint32_t offset, bool is_static, char *name, size_t size);

/* The offset of an instance field, inherited or not; 0 if there is none. */
uint32_t rs_field_offset(uintptr_t klass, const char *name);

/* 0 for none. */
uintptr_t rs_super_klass(uintptr_t klass);

/* The offset of a field that the JVM adds to a class and hides from Java; 0 if unknown, as before JDK 21. */
uint32_t rs_injected_field_offset(uintptr_t klass, const char *name);

/* The class whose static fields a java.lang.Class object holds; 0 for a primitive type. */
uintptr_t rs_mirrored_klass(uintptr_t mirror);

/* A number that changes when another class takes the place of one that was unloaded; 0 if there is none. */
uintptr_t rs_klass_identity(uintptr_t klass);

/* The text of a constant pool's entry. */
bool rs_constant_text(uintptr_t constants, uint32_t index, char *text, size_t size);

/* The pointer at an offset in one of the JVM's structures; 0 if base is 0 or cannot be read. */
uintptr_t rs_follow(uintptr_t base, ptrdiff_t offset);
