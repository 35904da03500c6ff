/* Copies a class's, thread's, method's or field's name into a buffer of at least 32 bytes. A name that does
 * not fit loses its middle, and has a hash of the whole in its place, so that no two read alike:
 * "com.sh…a41f07c3…Cart". */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Before and after the hash. */
#define RS_NAME_GAP "\xE2\x80\xA6"

/* Each returns name. */
const char *rs_name_copy(char *name, size_t size, const char *text);
const char *rs_name_copy_bytes(char *name, size_t size, const char *text, size_t length);

/* For a name that comes in pieces: start it, add each, and end it. */
typedef struct rs_name_writer {
    char *name;
    size_t size, length;
    uint64_t hash;
    bool shortened;
} rs_name_writer;

rs_name_writer rs_name_start(char *name, size_t size);
void rs_name_add(rs_name_writer *writer, const char *text, size_t length);
/* At most RS_NAME_SIZE units at once. */
void rs_name_add_utf16(rs_name_writer *writer, const uint16_t *units, size_t count);
const char *rs_name_end(rs_name_writer *writer);

/* The texts one after another, such as a class, "." and a field. */
#define RS_NAME_JOIN(name, size, ...) rs_name_join(name, size, (const char *const[]){__VA_ARGS__, NULL})
const char *rs_name_join(char *name, size_t size, const char *const *texts);
