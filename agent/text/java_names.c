#include "text/java_names.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

const char *rs_pool_name(const char *thread, char *pool, size_t size) {
    size_t end = strlen(thread);
    while (end && !is_digit(thread[end - 1]))
        end--;
    size_t start = end;
    while (start && is_digit(thread[start - 1]))
        start--;
    (void)snprintf(pool, size, "%.*s%s%s", (int)start, thread, end ? "*" : "", thread + end);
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
    size_t length = (size_t)snprintf(name, size, "%.*s", (int)strcspn(element, ";"), element);
    for (; dimensions && length + 2 < size; dimensions--, length += 2)
        memcpy(name + length, "[]", sizeof "[]");
    return name;
}
