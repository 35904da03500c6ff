/* Names of threads, classes, fields and methods, each stored once and known by a small number. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RS_MAX_NAMES 16384

/* 0 stands for unknown. */
typedef uint16_t rs_name;

/* A zeroed one is empty. */
typedef struct rs_names {
    char *texts[RS_MAX_NAMES];
    rs_name buckets[2 * RS_MAX_NAMES];
    uint32_t count;
    rs_name last_given;
} rs_names;

/* 0 when the table is full, or without memory. */
rs_name rs_names_add(rs_names *names, const char *text);

/* Frees all names but those marked in used, which may be NULL. Their numbers will be given out again. */
void rs_names_keep(rs_names *names, const bool used[RS_MAX_NAMES]);
