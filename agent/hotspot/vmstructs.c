#include "hotspot/vmstructs.h"

#include "os/image.h"

#include <stdio.h>
#include <string.h>

enum { MAX_COLUMNS = 6, KEY = 0 };
enum { FIELD_NAME = 1, FIELD_TYPE, FIELD_IS_STATIC, FIELD_OFFSET, FIELD_ADDRESS };
enum { TYPE_BASE = 1, TYPE_SIZE };
enum { CONSTANT_VALUE = 1 };

/* libjvm exports each table with its stride and the offset of each column. A null key ends it. */
typedef struct table {
    const char *name;
    const char *column_names[MAX_COLUMNS];
    uintptr_t first;
    uint64_t stride;
    uint64_t columns[MAX_COLUMNS];
} table;

static table fields = {
    .name = "Struct",
    .column_names = {"TypeName", "FieldName", "TypeString", "IsStatic", "Offset", "Address"}};
static table types = {.name = "Type", .column_names = {"TypeName", "SuperclassName", "Size"}};
static table ints = {.name = "IntConstant", .column_names = {"Name", "Value"}};
static table longs = {.name = "LongConstant", .column_names = {"Name", "Value"}};

static rs_image libjvm;
static bool opened;

#define CELL(type, source, row, column) (*(type const *)((row) + (source).columns[column]))

static bool exported(const table *source, const char *middle, const char *end, uint64_t *value) {
    char name[96];
    (void)snprintf(name, sizeof name, "gHotSpotVM%s%s%s%s", source->name, *middle ? "Entry" : "", middle,
                   end);
    const uint64_t *symbol = rs_vm_symbol(name);
    if (symbol)
        *value = *symbol;
    return symbol != NULL;
}

static bool open_table(table *source) {
    bool found =
        exported(source, "", "s", &source->first) && exported(source, "Array", "Stride", &source->stride);
    for (int i = 0; found && i < MAX_COLUMNS && source->column_names[i]; i++)
        found = exported(source, source->column_names[i], "Offset", &source->columns[i]);
    return found && source->first;
}

bool rs_vm_open(JavaVM *vm) {
    if (opened || !rs_image_at((uintptr_t)(*vm)->GetEnv, &libjvm))
        return opened;
    opened = open_table(&fields) && open_table(&types) && open_table(&ints) && open_table(&longs);
    return opened;
}

static bool is_one_of(const char *name, const char *alternatives) {
    for (;;) {
        const char *rest = name;
        for (; *rest && *rest == *alternatives; rest++)
            alternatives++;
        if (!*rest && (!*alternatives || *alternatives == '|'))
            return true;
        alternatives = strchr(alternatives, '|');
        if (!alternatives)
            return false;
        alternatives++;
    }
}

static uint64_t letter_bit(char letter) {
    return UINT64_C(1) << (letter & 63);
}

static uint64_t first_letters(const char *alternatives) {
    uint64_t letters = letter_bit(*alternatives);
    while ((alternatives = strchr(alternatives, '|')))
        letters |= letter_bit(*++alternatives);
    return letters;
}

/* Start-up makes hundreds of these searches. The rows of one type are neighbours, and share its name. */
static uintptr_t find(const table *source, const char *key, const char *field) {
    if (!opened)
        return 0;
    uint64_t letters = first_letters(key);
    const char *other = NULL;
    const char *name = NULL;
    for (uintptr_t row = source->first; (name = CELL(char *, *source, row, KEY)); row += source->stride) {
        if (name == other || !(letters & letter_bit(*name)) || !is_one_of(name, key))
            other = name;
        else if (!field || is_one_of(CELL(char *, *source, row, FIELD_NAME), field))
            return row;
    }
    return 0;
}

static uintptr_t find_field(const char *type, const char *field) {
    while (type) {
        uintptr_t row = find(&fields, type, field);
        if (row)
            return row;
        row = find(&types, type, NULL);
        type = row ? CELL(char *, types, row, TYPE_BASE) : NULL;
    }
    return 0;
}

ptrdiff_t rs_vm_offset(const char *type, const char *field) {
    uintptr_t row = find_field(type, field);
    return row && !CELL(int32_t, fields, row, FIELD_IS_STATIC) ? CELL(ptrdiff_t, fields, row, FIELD_OFFSET)
                                                               : -1;
}

void *rs_vm_static(const char *type, const char *field) {
    uintptr_t row = find_field(type, field);
    return row && CELL(int32_t, fields, row, FIELD_IS_STATIC) ? CELL(void *, fields, row, FIELD_ADDRESS)
                                                              : NULL;
}

const char *rs_vm_field_type(const char *type, const char *field) {
    uintptr_t row = find_field(type, field);
    return row ? CELL(char *, fields, row, FIELD_TYPE) : NULL;
}

size_t rs_vm_size(const char *type) {
    uintptr_t row = find(&types, type, NULL);
    return row ? CELL(size_t, types, row, TYPE_SIZE) : 0;
}

int64_t rs_vm_constant(const char *name, int64_t otherwise) {
    uintptr_t row = find(&ints, name, NULL);
    if (row)
        return CELL(int32_t, ints, row, CONSTANT_VALUE);
    row = find(&longs, name, NULL);
    return row ? CELL(int64_t, longs, row, CONSTANT_VALUE) : otherwise;
}

void *rs_vm_symbol(const char *name) {
    return rs_image_symbol(&libjvm, name);
}

bool rs_vm_owns(uintptr_t address) {
    return address >= libjvm.start && address < libjvm.end;
}

jclass rs_vm_boot_class(JNIEnv *jni, const char *name) {
    jclass (*find_class)(JNIEnv *, const char *) = rs_vm_symbol("JVM_FindClassFromBootLoader");
    jclass type = find_class ? find_class(jni, name) : NULL;
    (*jni)->ExceptionClear(jni);
    return type;
}

const uintptr_t *rs_vm_static_words(size_t *count) {
    *count = (libjvm.data_end - libjvm.data) / sizeof(uintptr_t);
    return (const uintptr_t *)libjvm.data;
}

uintptr_t rs_vm_next_copy(uintptr_t value, uintptr_t after) {
    for (uintptr_t at = after ? after + sizeof at : libjvm.data; at + sizeof at <= libjvm.data_end;
         at += sizeof at) {
        if (RS_FIELD(uintptr_t, at, 0) == value)
            return at;
    }
    return 0;
}

bool rs_vm_find(const rs_vm_field *wanted, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        *wanted[i].offset = rs_vm_offset(wanted[i].type, wanted[i].field);
        all = all && *wanted[i].offset >= 0;
    }
    return all;
}
