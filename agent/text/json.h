/* Writes JSON in printable ASCII, so that the text is safe in a counter that jstat prints.
 * Every value takes a key, which is NULL in an array and at the top. Errors are sticky: check failed once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed one grows on the C heap: free its text. */
typedef struct rs_json {
    char *text; /* NUL-terminated */
    size_t length;
    size_t capacity;
    bool fixed;  /* the caller owns text */
    bool failed; /* out of room or memory: the text is not whole */
} rs_json;

/* A number as a key. */
typedef struct rs_json_number_key {
    char text[sizeof "4294967295"];
} rs_json_number_key;

rs_json_number_key rs_json_key(uint32_t number);

rs_json rs_json_into(char *buffer, size_t size);

void rs_json_object(rs_json *json, const char *key);
void rs_json_end_object(rs_json *json);
void rs_json_array(rs_json *json, const char *key);
void rs_json_end_array(rs_json *json);

void rs_json_null(rs_json *json, const char *key);
void rs_json_bool(rs_json *json, const char *key, bool value);
void rs_json_uint(rs_json *json, const char *key, uint64_t value);
/* Null if negative, which RS_UNKNOWN is. */
void rs_json_known(rs_json *json, const char *key, int64_t value);
/* Four decimals, whatever the locale; null if not finite. */
void rs_json_real(rs_json *json, const char *key, double value);
void rs_json_ms(rs_json *json, const char *key, uint64_t nanoseconds);
/* UTF-8 or the JVM's modified UTF-8; null for NULL. */
void rs_json_string(rs_json *json, const char *key, const char *value);
/* A value that is JSON already. */
void rs_json_raw(rs_json *json, const char *key, const char *value);
