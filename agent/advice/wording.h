/* Figures and names as findings give them. Nothing here follows the application's locale. */
#pragma once

#include "snapshot/application.h"
#include "snapshot/common.h"

#define RS_MIB (UINT64_C(1) << 20)

/* Returned by value, so that a call can stand among printf's arguments: rs_bytes_words(n).text. */
typedef struct rs_words {
    char text[RS_NAME_SIZE];
} rs_words;

static inline int rs_percent(double share) {
    return (int)(share * 100 + 0.5);
}

/* "3.5 MiB", "120 MiB" */
rs_words rs_bytes_words(double bytes);
/* "40 s", "12 min", "3.5 h", "6.0 days" */
rs_words rs_time_words(double seconds);
/* "1.5 MiB a minute": over the shortest of a second, a minute, an hour and a day that gives a mebibyte. */
rs_words rs_rate_words(double bytes_per_s);
/* A name, shortened in the middle if it would crowd a sentence. */
rs_words rs_name_words(const char *name);
/* "byte[]" for "[B", shortened likewise. */
rs_words rs_class_words(const char *class_name);

/* The length of a text's first sentence, with its stop. */
int rs_first_sentence(const char *text);

/* Adds to a text, as much as fits. */
__attribute__((format(printf, 3, 4))) void rs_append(char *text, size_t size, const char *format, ...);
#define RS_APPEND(array, ...) rs_append(array, sizeof(array), __VA_ARGS__)
