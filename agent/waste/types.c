#include "waste/types.h"

#include "hotspot/fields.h"
#include "hotspot/objects.h"

#include <fnmatch.h>

enum { INNER, SIZE, OTHER, UNLESS, FIELDS };

/* The first that matches, and whose fields are all there, counts. */
static const struct {
    const char *pattern;
    rs_structure structure;
    const char *fields[FIELDS];
} KNOWN[] = {
    {"java.lang.String", RS_STRING, {"value"}},
    {"java.lang.StringBu*er", RS_BUILDER, {"value", "count", "coder"}},
    {"java.lang.StringBu*er", RS_BUILDER, {"value", "count"}},
    {"java.util.ArrayList", RS_ARRAY_LIST, {"elementData", "size"}},
    {"java.util.Vector", RS_ARRAY_LIST, {"elementData", "elementCount"}},
    {"java.util.Stack", RS_ARRAY_LIST, {"elementData", "elementCount"}},
    {"java.util.PriorityQueue", RS_ARRAY_LIST, {"queue", "size"}},
    {"java.util.ArrayDeque", RS_DEQUE, {"elements", "tail", "head"}},
    {"java.util.LinkedList", RS_LINKED, {NULL, "size"}},
    {"java.util.TreeMap", RS_LINKED, {NULL, "size"}},
    {"java.util.HashMap", RS_HASH_MAP, {"table", "size"}},
    {"java.util.LinkedHashMap", RS_HASH_MAP, {"table", "size"}},
    {"java.util.IdentityHashMap", RS_IDENTITY_MAP, {"table", "size"}},
    {"java.util.Hashtable", RS_HASHTABLE, {"table", "count"}},
    {"java.util.Properties", RS_WRAPPER, {"map", NULL, NULL, "defaults"}},
    {"java.util.Properties", RS_HASHTABLE, {"table", "count", NULL, "defaults"}},
    {"java.util.concurrent.ConcurrentHashMap",
     RS_CONCURRENT_MAP,
     {"table", "baseCount", NULL, "counterCells"}},
    {"java.util.concurrent.ConcurrentHashMap$*View", RS_WRAPPER, {"map"}},
    {"java.util.Collections$*", RS_WRAPPER, {"c"}},
    {"java.util.Collections$*", RS_WRAPPER, {"m"}},
    {"java.util.*HashSet", RS_WRAPPER, {"map"}},
    {"java.util.Tree*Set", RS_WRAPPER, {"m"}},
    {"java.util.*$*Set", RS_WRAPPER, {"this$0"}},
    {"java.util.*$*Values", RS_WRAPPER, {"this$0"}},
};

bool rs_types_open(rs_types *types, const rs_mark *mark) {
    types->numbers = rs_reserve(mark->classes.limit);
    types->class_limit = mark->classes.limit;
    types->count = RS_FIRST_TYPE;
    types->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return types->numbers != NULL;
}

void rs_types_close(rs_types *types) {
    rs_release((void *)types->numbers, types->class_limit);
}

static bool find_fields(uintptr_t klass, size_t known, rs_type *type) {
    const char *const *wanted = KNOWN[known].fields;
    uint32_t offsets[FIELDS] = {0};
    for (size_t i = 0; i < FIELDS; i++) {
        offsets[i] = wanted[i] ? rs_field_offset(klass, wanted[i]) : 0;
        if (wanted[i] && !offsets[i])
            return false;
    }
    *type = (rs_type){KNOWN[known].structure, offsets[INNER], offsets[SIZE], offsets[OTHER], offsets[UNLESS]};
    return true;
}

static bool recognise(const rs_mark *mark, const rs_class *class, rs_type *type) {
    uintptr_t klass = mark->classes.infos[class->id].klass;
    char name[RS_NAME_SIZE];
    /* All these classes are plumbing, without a field that could be a holder. */
    bool plumbing = !class->fields || class->traits & RS_TRAIT_STRING;
    if (class->shape.form != RS_FORM_INSTANCE || !plumbing || !class->shape.run_count ||
        !rs_klass_name(klass, name, sizeof name))
        return false;
    for (size_t i = 0; i < RS_COUNT(KNOWN); i++) {
        if (fnmatch(KNOWN[i].pattern, name, 0) == 0 && find_fields(klass, i, type))
            return true;
    }
    return false;
}

uint8_t rs_types_learn(rs_types *types, const rs_mark *mark, const rs_class *class) {
    pthread_mutex_lock(&types->lock);
    uint8_t number = types->numbers[class->id];
    if (number == RS_TYPE_UNSEEN) {
        bool known = types->count < RS_MAX_TYPES && recognise(mark, class, &types->list[types->count]);
        number = known ? (uint8_t)types->count++ : RS_TYPE_NONE;
        types->numbers[class->id] = number;
    }
    pthread_mutex_unlock(&types->lock);
    return number;
}

/* A concurrent map's count is a long, whose low half comes first on every machine that the agent runs on. */
int32_t rs_size_of(const rs_type *type, const char *object) {
    uint32_t size = type->size ? rs_u32_at(object, type->size) : 0;
    if (type->structure == RS_DEQUE)
        return (int32_t)(size - rs_u32_at(object, type->other));
    return (int32_t)(type->other && object[type->other] ? 2 * size : size);
}

static uint64_t power_of_two_from(uint64_t least) {
    return least < 2 ? 1 : UINT64_C(2) << (63 - __builtin_clzl(least - 1));
}

uint64_t rs_length_needed(rs_structure structure, uint64_t size, int release) {
    enum { SHORTEST_OLD_DEQUE = 8 };
    switch (structure) {
    case RS_HASH_MAP:
        return power_of_two_from((size * 4 + 2) / 3);
    case RS_CONCURRENT_MAP:
        return power_of_two_from(size * 4 / 3 + 1);
    case RS_HASHTABLE:
        return size * 4 / 3 + 1;
    case RS_IDENTITY_MAP:
        return power_of_two_from(3 * (size < 2 ? 2 : size) + 1);
    case RS_DEQUE:
        return release > 8 ? size + 1
                           : power_of_two_from(size < SHORTEST_OLD_DEQUE ? SHORTEST_OLD_DEQUE : size + 1);
    default:
        return size;
    }
}
