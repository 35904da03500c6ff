#include "hotspot/flags.h"

#include "hotspot/vmstructs.h"
#include "snapshot/common.h"

#include <string.h>

#define FLAG_TYPE "JVMFlag|Flag"

/* In the order in which JDKs from 17 on number them; older ones give the name. */
static const struct {
    const char *name;
    size_t bytes;
} integer_types[] = {{"bool", 1},  {"int", 4},      {"uint", 4},  {"intx", 8},
                     {"uintx", 8}, {"uint64_t", 8}, {"size_t", 8}};

typedef struct flag {
    void *value;
    size_t bytes; /* 0 unless it is an integer or a boolean */
    uint32_t attributes;
} flag;

/* Found at the first use, which comes before any other thread's. */
static struct {
    uintptr_t first; /* 0 until the rest is known */
    size_t count, stride;
    ptrdiff_t name, value, type, attributes;
    bool types_are_numbered;
} table;

static bool open_table(void) {
    const rs_vm_field wanted[] = {{&table.name, FLAG_TYPE, "_name"},
                                  {&table.value, FLAG_TYPE, "_addr"},
                                  {&table.type, FLAG_TYPE, "_type"},
                                  {&table.attributes, FLAG_TYPE, "_flags"}};
    const uintptr_t *first = rs_vm_static(FLAG_TYPE, "flags");
    const size_t *count = rs_vm_static(FLAG_TYPE, "numFlags");
    if (!rs_vm_find(wanted, RS_COUNT(wanted)) || !first || !count)
        return false;
    table.count = *count;
    table.stride = rs_vm_size(FLAG_TYPE);
    table.types_are_numbered = strcmp(rs_vm_field_type(FLAG_TYPE, "_type"), "int") == 0;
    table.first = *first;
    return true;
}

static size_t type_bytes(uintptr_t row) {
    for (size_t i = 0; i < RS_COUNT(integer_types); i++) {
        if (table.types_are_numbered ? RS_FIELD(uint32_t, row, table.type) == i
                                     : strcmp(RS_FIELD(char *, row, table.type), integer_types[i].name) == 0)
            return integer_types[i].bytes;
    }
    return 0;
}

static flag find(const char *name) {
    if (!table.first && !open_table())
        return (flag){0};
    for (size_t i = 0; i < table.count; i++) {
        uintptr_t row = table.first + i * table.stride;
        const char *row_name = RS_FIELD(char *, row, table.name);
        if (row_name && *row_name == *name && strcmp(row_name, name) == 0 &&
            RS_FIELD(void *, row, table.value))
            return (flag){RS_FIELD(void *, row, table.value), type_bytes(row),
                          RS_FIELD(uint32_t, row, table.attributes)};
    }
    return (flag){0};
}

int64_t rs_flag(const char *name, int64_t otherwise) {
    flag found = find(name);
    if (!found.bytes)
        return otherwise;
    int64_t value = 0;
    memcpy(&value, found.value, found.bytes);
    return found.bytes == sizeof(int32_t) ? (int32_t)value : value;
}

bool rs_flag_set_by_user(const char *name) {
    /* JDKs before 17 use the same numbers without exporting them. */
    int64_t attributes = find(name).attributes;
    int64_t origin = attributes & rs_vm_constant("JVMFlag::VALUE_ORIGIN_MASK", 15);
    return (attributes & rs_vm_constant("JVMFlag::WAS_SET_ON_COMMAND_LINE", 0)) ||
           origin == rs_vm_constant("JVMFlagOrigin::COMMAND_LINE", 1) ||
           origin == rs_vm_constant("JVMFlagOrigin::ENVIRON_VAR", 2) ||
           origin == rs_vm_constant("JVMFlagOrigin::CONFIG_FILE", 3);
}

bool rs_flag_asked_for(const char *name) {
    char **const *arguments = rs_vm_static("Arguments", "_jvm_args_array");
    const int *count = rs_vm_static("Arguments", "_num_jvm_args");
    for (int i = arguments && count ? *count - 1 : -1; i >= 0; i--) {
        const char *word = (*arguments)[i];
        if (strncmp(word, "-XX:", 4) == 0 && word[4] && strcmp(word + 5, name) == 0)
            return word[4] == '+';
    }
    return false;
}

bool rs_flag_write(const char *name, int64_t value) {
    flag found = find(name);
    if (found.bytes)
        memcpy(found.value, &value, found.bytes);
    return found.bytes != 0;
}
