/* Reads the strings that tell which object one is. What these write must never be published or stored. */
#pragma once

#include "hotspot/peek.h"
#include "text/json.h"

/* The key under which one of the JDK's hash maps has a value; 0 if it has not, among its first entries. */
uintptr_t rs_peek_key(rs_peeker *peeker, uintptr_t map, uintptr_t value);

/* Writes a key as text: a string, a whole number, or else its first short string. Null if it is none. */
void rs_write_key(rs_json *json, const char *name, rs_peeker *peeker, uintptr_t key);

/* Writes the first short strings of an object by their fields, and then of the objects that it refers to. */
void rs_write_strings(rs_json *json, const char *name, rs_peeker *peeker, uintptr_t object);
