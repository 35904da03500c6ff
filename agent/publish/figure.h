/* The description of a published figure: its name, where its value is, its unit and its meaning. The JSON
 * writer follows it. So does docs/reference.md, from which the viewer takes units and metrics.
 *
 *     static const rs_figure HOLDER[] = {
 *         {"retained_bytes", RS_VALUE(rs_holder, bytes), RS_BYTES, "What it alone keeps alive."},
 *         {"path", RS_LIST(rs_holder, path, path_length), RS_TEXT, "One way to it from a root."},
 *         {0}};
 *
 * A member of rs_snapshot or rs_run can be named anywhere. Any other type must be that of the row being
 * written: the element of the nearest RS_ROWS, or the member of the nearest RS_OBJECT. */
#pragma once

#include "publish/run.h"

typedef enum rs_unit {
    RS_PARTS, /* an object, whose own figures have units */
    RS_TEXT,
    RS_CLASS_NAME, /* as Class.getName() gives it */
    RS_QUALITY,    /* an rs_quality, published as its name */
    RS_BOOLEAN,
    RS_IDENTIFIER, /* a number that is no amount: a tid, a region, a node */
    RS_NUMBER,
    RS_BYTES,
    RS_BYTES_PER_S,
    RS_PER_S,
    RS_SHARE,          /* from 0 to 1 */
    RS_DURATION,       /* kept in nanoseconds, and published in milliseconds with decimals */
    RS_WHOLE_DURATION, /* the same, in whole milliseconds */
    RS_SECONDS,
    RS_TIMESTAMP /* milliseconds since 1970 */
} rs_unit;

typedef struct rs_figure rs_figure;

/* Where the writer is. */
typedef struct rs_cursor {
    rs_json *json;
    const rs_snapshot *snapshot;
    const rs_run *run;
    const void *row;
    uint32_t index; /* of the row in its list */
} rs_cursor;

typedef enum rs_storage {
    RS_NO_STORAGE,
    RS_AS_BOOL,
    RS_AS_UNSIGNED,
    RS_AS_SIGNED,
    RS_AS_DOUBLE,
    RS_AS_CHARS,
    RS_AS_STRING,
    RS_AS_BYTES /* a struct, or a pointer to one: it can only be tested for zero */
} rs_storage;

typedef enum rs_base { RS_IN_ROW, RS_IN_SNAPSHOT, RS_IN_RUN } rs_base;

typedef struct rs_member {
    uint32_t offset, size;
    uint8_t base;    /* rs_base */
    uint8_t storage; /* rs_storage */
} rs_member;

typedef enum rs_form { RS_NO_FORM, RS_ONE, RS_COUNTED, RS_UNTIL_ZERO, RS_CALLED, RS_WRITER } rs_form;

/* The macros below fill this in. */
typedef struct rs_source {
    uint8_t form;    /* rs_form */
    bool indirect;   /* the member points to the list's elements */
    uint16_t most;   /* elements, for RS_UNTIL_ZERO */
    uint32_t stride; /* from one element to the next */
    rs_member value; /* of a list, the size and the storage are its elements' */
    rs_member count;
    const rs_figure *parts;
    void (*function)(void);
    const char *shape;
} rs_source;

struct rs_figure {
    const char *name; /* NULL ends a list of figures */
    rs_source source;
    rs_unit unit;
    const char *meaning;
    bool or_null;
    rs_member when;
    uint32_t word_count;
    const char *const *words;
    const char *metric;
};

/* clang-format off */
#define RS_OF(type, member) (((type *)0)->member)
#define RS_STORAGE(pointer) _Generic((pointer),                                                   \
    bool *: RS_AS_BOOL, double *: RS_AS_DOUBLE, char (*)[]: RS_AS_CHARS,                          \
    char **: RS_AS_STRING, const char **: RS_AS_STRING, const char *const *: RS_AS_STRING,        \
    uint8_t *: RS_AS_UNSIGNED, uint16_t *: RS_AS_UNSIGNED, uint32_t *: RS_AS_UNSIGNED,            \
    uint64_t *: RS_AS_UNSIGNED, int16_t *: RS_AS_SIGNED, int32_t *: RS_AS_SIGNED,                 \
    int64_t *: RS_AS_SIGNED, default: RS_AS_BYTES)
#define RS_MEMBER_AS(type, member, value)                                                         \
    {offsetof(type, member), sizeof(value),                                                       \
     _Generic((type *)0, rs_snapshot *: RS_IN_SNAPSHOT, rs_run *: RS_IN_RUN, default: RS_IN_ROW), \
     RS_STORAGE(&(value))}
#define RS_MEMBER(type, member) RS_MEMBER_AS(type, member, RS_OF(type, member))
#define RS_ELEMENTS(type, list)                                                                   \
    .value = RS_MEMBER_AS(type, list, RS_OF(type, list)[0]), .stride = sizeof RS_OF(type, list)[0], \
    .indirect = __builtin_types_compatible_p(__typeof__(RS_OF(type, list)), __typeof__(&RS_OF(type, list)[0]))

/* Where the value is: the second item of a figure. A number's width and sign follow from its member. */
#define RS_VALUE(type, member) .source = {RS_ONE, .value = RS_MEMBER(type, member)}
/* An object whose figures read this member, or go on reading the present row. */
#define RS_OBJECT(type, member, figures) .source = {RS_ONE, .value = RS_MEMBER(type, member), .parts = (figures)}
#define RS_GROUP(figures) .source = {RS_ONE, .parts = (figures)}
/* An array, or a pointer to one, with the member that counts it: of objects, or of plain values. */
#define RS_ROWS(type, list, length, figures)                                                      \
    .source = {RS_COUNTED, RS_ELEMENTS(type, list), .count = RS_MEMBER(type, length), .parts = (figures)}
#define RS_LIST(type, list, length) RS_ROWS(type, list, length, NULL)
/* A list of one member from each row of an array. */
/* NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no brackets */
#define RS_COLUMN(type, array, length, member)                                                    \
    .source = {RS_COUNTED, .value = RS_MEMBER(type, array[0].member), .stride = sizeof RS_OF(type, array)[0], \
               .count = RS_MEMBER(type, length)}
/* NOLINTEND(bugprone-macro-parentheses) */
/* An array of rows that ends before the first in which the member `last` is zero. */
#define RS_ROWS_UNTIL_ZERO(type, list, row_type, last, figures)                                   \
    .source = {RS_UNTIL_ZERO, RS_ELEMENTS(type, list), .most = RS_COUNT(RS_OF(type, list)),       \
               .count = RS_MEMBER(row_type, last), .parts = (figures)}
/* The result of `TYPE function(const rs_cursor *)`: a bool, int64_t, double or const char *. */
#define RS_COMPUTED(compute)                                                                      \
    .source = {RS_CALLED, .function = (void (*)(void))(compute),                                  \
               .value.storage = _Generic((compute)(NULL), bool: RS_AS_BOOL, int64_t: RS_AS_SIGNED, \
                                         double: RS_AS_DOUBLE, const char *: RS_AS_STRING)}
/* For what has no place in a struct: `void write(const rs_cursor *, const char *key)` writes the value. The
 * shape tells the manual what it writes: "[]" for a list, ".*" for an object with keys of its own, ".*[]". */
#define RS_WRITTEN(write, path_shape, figures)                                                    \
    .source = {RS_WRITER, .function = (void (*)(void))_Generic((write), rs_figure_writer *: (write)), \
               .shape = (path_shape), .parts = (figures)}
/* For a figure that is only described here, among the parts of an RS_WRITTEN one. */
#define RS_KEY .source = {.form = RS_NO_FORM}

/* What may follow the meaning. It can be unknown, which a member says by RS_UNKNOWN if it is signed, by 0 if it
 * is unsigned, and otherwise by NULL, an empty text or not a number. */
#define RS_OR_NULL .or_null = true
/* The figure is null while this member is 0, false, NULL or empty. */
#define RS_WHEN(type, member) .when = RS_MEMBER(type, member)
/* A number is an index into these, and the word is published. Of anything else, they tell the manual its values. */
#define RS_WORDS(array) .word_count = RS_COUNT(array), .words = (array)
/* Its Prometheus metric, without "regionscope_". In rows, name the figures that label it: "part_bytes{name}",
 * or "part_bytes{part=name}". Durations and timestamps become seconds, and a boolean 0 or 1. */
#define RS_METRIC(text) .metric = (text)
/* clang-format on */

typedef void rs_figure_writer(const rs_cursor *at, const char *key);

/* The key is NULL in a list and at the top. */
void rs_figure_write(const rs_cursor *at, const char *key, const rs_figure *figure);

/* For writers: an object whose figures read this row. */
void rs_figure_write_row(const rs_cursor *at, const char *key, const rs_figure *figures, const void *row,
                         uint32_t index);
