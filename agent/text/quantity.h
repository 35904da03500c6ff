/* Numbers with units, as people type them: "1.5s", "100 MS", "2kHz". Independent of the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A list of units runs from large to small, and ends with a NULL name. An empty name allows a bare number. */
typedef struct rs_unit {
    const char *name;
    uint64_t scale;
} rs_unit;

extern const rs_unit rs_duration_units[]; /* in nanoseconds */
extern const rs_unit rs_rate_units[];     /* in hertz */
extern const rs_unit rs_count_units[];

/* False unless the whole text is a whole number of the smallest unit. Zero needs no unit. */
bool rs_quantity_parse(const char *text, const rs_unit *units, uint64_t *value);

/* Uses the largest unit that leaves no fraction. */
void rs_quantity_format(char *text, size_t size, const rs_unit *units, uint64_t value);
