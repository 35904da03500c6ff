#include "text/java_names.h"

#include "text/long_names.h"

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define SHORTEST_HASH 8

static bool is_one_of(char character, const char *set) {
    return character && strchr(set, character);
}

static bool is_letter(char character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

/* The length of the hash or UUID that text starts with, or 0. */
static size_t hash_length(const char *text) {
    size_t length = strspn(text, HEX_DIGITS);
    if (length < SHORTEST_HASH)
        return 0;
    while (text[length] == '-' && strspn(text + length + 1, HEX_DIGITS) >= 4)
        length += 1 + strspn(text + length + 1, HEX_DIGITS);
    bool mixed = strspn(text, DIGITS "-") < length && strcspn(text, DIGITS) < length;
    return mixed && !is_letter(text[length]) ? length : 0;
}

/* The length of the number that text starts with, as in "7", "3.0" and "127.0.0.1"; or 0. */
static size_t number_length(const char *text) {
    size_t length = strspn(text, DIGITS);
    while (length && text[length] == '.' && is_one_of(text[length + 1], DIGITS))
        length += 1 + strspn(text + length + 1, DIGITS);
    return length;
}

const char *rs_pool_name(const char *thread, char *pool, size_t size) {
    size_t length = 0;
    for (const char *next = thread; *next && length + 1 < size;) {
        char before = next == thread ? '-' : next[-1];
        size_t varying = is_letter(before) ? 0 : hash_length(next);
        size_t number = number_length(next);
        if (!varying && number && (is_one_of(before, " ([{#=:/@,") || !strpbrk(next + number, DIGITS)))
            varying = number;
        if (varying) {
            pool[length++] = '*';
            next += varying;
            continue;
        }
        for (size_t kept = number ? number : 1; kept && length + 1 < size; kept--)
            pool[length++] = *next++;
    }
    pool[length] = '\0';
    return pool;
}

const char *rs_source_name(const char *class_name, char *name, size_t size) {
    static const char codes[] = "ZBCSIJFD";
    static const char *const primitives[] = {"boolean", "byte", "char",  "short",
                                             "int",     "long", "float", "double"};
    size_t dimensions = strspn(class_name, "[");
    const char *element = class_name + dimensions;
    if (dimensions && *element) {
        const char *code = strchr(codes, *element);
        element = code ? primitives[code - codes] : element + 1;
    }
    rs_name_writer writer = rs_name_start(name, size);
    rs_name_add(&writer, element, strcspn(element, ";"));
    for (; dimensions; dimensions--)
        rs_name_add(&writer, "[]", 2);
    return rs_name_end(&writer);
}
