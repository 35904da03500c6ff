#include "hotspot/contents.h"

#include "hotspot/fields.h"
#include "hotspot/layout.h"
#include "hotspot/objects.h"
#include "os/memory.h"
#include "snapshot/application.h"
#include "snapshot/common.h"
#include "text/long_names.h"

#include <stdio.h>

enum { LONGEST_STRING = 80, MOST_STRINGS = 6, MOST_SLOTS = 128, MOST_STEPS = 8192, MOST_WRAPPERS = 4 };

typedef struct strings {
    char fields[MOST_STRINGS][RS_NAME_SIZE];
    char texts[MOST_STRINGS][RS_NAME_SIZE];
    uint32_t count;
} strings;

static uintptr_t either(rs_peeker *peeker, uintptr_t object, const char *name, const char *other) {
    uintptr_t value = rs_peek_reference(peeker, object, name);
    return value ? value : rs_peek_reference(peeker, object, other);
}

uintptr_t rs_peek_key(rs_peeker *peeker, uintptr_t map, uintptr_t value) {
    for (int i = 0; i < MOST_WRAPPERS && rs_peek_reference(peeker, map, "m"); i++)
        map = rs_peek_reference(peeker, map, "m");
    uintptr_t table = rs_peek_reference(peeker, map, "table");
    rs_object bins = {0};
    int steps = rs_object_at(table, &bins) ? MOST_STEPS : 0;
    for (uintptr_t bin = 0; bin < bins.length && steps-- > 0; bin++) {
        uintptr_t node = rs_peek_slot(table + bins.first_element + bin * bins.element_size);
        for (; node && steps-- > 0; node = either(peeker, node, "next", "first")) {
            if (either(peeker, node, "value", "val") == value)
                return either(peeker, node, "key", "referent");
        }
    }
    return 0;
}

static bool class_of(uintptr_t object, rs_object *found, char name[RS_NAME_SIZE]) {
    return rs_object_at(object, found) && rs_klass_name(found->klass, name, RS_NAME_SIZE);
}

/* False if it is empty or long. JDK 8 has no coder, and two bytes for each character. */
static bool read_string(rs_peeker *peeker, uintptr_t string, char text[RS_NAME_SIZE]) {
    uint8_t bytes[2 * LONGEST_STRING];
    uint16_t units[LONGEST_STRING];
    int64_t wide = 1;
    rs_object array;
    uintptr_t value = rs_peek_reference(peeker, string, "value");
    rs_peek_number(peeker, string, "coder", 1, &wide);
    size_t size = rs_object_at(value, &array) ? (size_t)array.length * array.element_size : 0;
    size_t count = wide ? size / 2 : size;
    if (!count || count > LONGEST_STRING || size > sizeof bytes ||
        !rs_read_safely(bytes, value + array.first_element, size))
        return false;
    for (size_t i = 0; i < count; i++)
        units[i] = wide ? (uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8) : bytes[i];
    rs_name_writer writer = rs_name_start(text, RS_NAME_SIZE);
    rs_name_add_utf16(&writer, units, count);
    rs_name_end(&writer);
    return true;
}

/* The offsets of an instance's first references. */
static size_t list_slots(uintptr_t klass, uint32_t offsets[MOST_SLOTS]) {
    rs_shape shape = {0};
    rs_field_run run;
    size_t count = 0;
    uint32_t runs = rs_shape_read(klass, &shape) && shape.form == RS_FORM_INSTANCE ? shape.run_count : 0;
    for (uint32_t i = 0; i < runs && rs_read_safely(&run, shape.runs + i * sizeof run, sizeof run); i++) {
        for (uint32_t k = 0; k < run.count && count < MOST_SLOTS; k++)
            offsets[count++] = run.offset + k * rs_heap_layout.reference_size;
    }
    return count;
}

static void add_own_strings(strings *found, rs_peeker *peeker, uintptr_t object, uintptr_t klass,
                            const char *prefix) {
    uint32_t offsets[MOST_SLOTS];
    for (size_t i = 0, count = list_slots(klass, offsets); i < count && found->count < MOST_STRINGS; i++) {
        uintptr_t target = rs_peek_slot(object + offsets[i]);
        char name[RS_NAME_SIZE];
        if (class_of(target, &(rs_object){0}, name) && strcmp(name, "java.lang.String") == 0 &&
            read_string(peeker, target, found->texts[found->count]) &&
            rs_field_name(klass, offsets[i], false, name, sizeof name))
            RS_NAME_JOIN(found->fields[found->count++], RS_NAME_SIZE, prefix, prefix[0] ? "." : "", name);
    }
}

static void find_strings(strings *found, rs_peeker *peeker, uintptr_t object) {
    uint32_t offsets[MOST_SLOTS];
    rs_object outer;
    if (!rs_object_at(object, &outer))
        return;
    add_own_strings(found, peeker, object, outer.klass, "");
    for (size_t i = 0, count = list_slots(outer.klass, offsets); i < count && found->count < MOST_STRINGS;
         i++) {
        uintptr_t target = rs_peek_slot(object + offsets[i]);
        char name[RS_NAME_SIZE];
        rs_object inner;
        if (target != object && class_of(target, &inner, name) && !rs_belongs_to_jdk(name) &&
            rs_field_name(outer.klass, offsets[i], false, name, sizeof name))
            add_own_strings(found, peeker, target, inner.klass, name);
    }
}

void rs_write_key(rs_json *json, const char *name, rs_peeker *peeker, uintptr_t key) {
    char type[RS_NAME_SIZE] = "";
    strings found = {0};
    int64_t number = 0;
    (void)class_of(key, &(rs_object){0}, type);
    size_t width = strcmp(type, "java.lang.Long") == 0 ? 8 : strcmp(type, "java.lang.Integer") == 0 ? 4 : 0;
    if (width && rs_peek_number(peeker, key, "value", width, &number))
        (void)snprintf(found.texts[found.count++], RS_NAME_SIZE, "%lld", (long long)number);
    else if (strcmp(type, "java.lang.String") == 0)
        found.count = read_string(peeker, key, found.texts[0]);
    else
        find_strings(&found, peeker, key);
    rs_json_string(json, name, found.count ? found.texts[0] : NULL);
}

void rs_write_strings(rs_json *json, const char *name, rs_peeker *peeker, uintptr_t object) {
    strings found = {0};
    find_strings(&found, peeker, object);
    rs_json_object(json, name);
    for (uint32_t i = 0; i < found.count; i++)
        rs_json_string(json, found.fields[i], found.texts[i]);
    rs_json_end_object(json);
}
