#include "hotspot/peek.h"

#include "hotspot/fields.h"
#include "hotspot/heap.h"
#include "hotspot/layout.h"
#include "hotspot/objects.h"
#include "mark/index.h"
#include "os/memory.h"
#include "snapshot/common.h"

enum { MOST_WRAPPERS = 8, MOST_CELLS = 1024 };

typedef enum counting {
    IN_FIELD,   /* an int */
    DELEGATED,  /* to the collection in the field */
    AS_LENGTH,  /* of the array in the field */
    AS_RING,    /* from head to tail in that array */
    IN_STRIPES, /* a long in the field, and one in each of some cells */
} counting;

/* The first that fits a class, or else its nearest superclass, counts; but not if it lacks the field. */
static const struct collection {
    const char *class_name;
    counting counting;
    const char *field, *cells;
} collections[] = {
    {"java.util.ArrayList", IN_FIELD, "size", NULL},
    {"java.util.LinkedList", IN_FIELD, "size", NULL},
    {"java.util.HashMap", IN_FIELD, "size", NULL},
    {"java.util.TreeMap", IN_FIELD, "size", NULL},
    {"java.util.WeakHashMap", IN_FIELD, "size", NULL},
    {"java.util.IdentityHashMap", IN_FIELD, "size", NULL},
    {"java.util.EnumMap", IN_FIELD, "size", NULL},
    {"java.util.PriorityQueue", IN_FIELD, "size", NULL},
    {"java.util.TaskQueue", IN_FIELD, "size", NULL},
    {"java.util.Vector", IN_FIELD, "elementCount", NULL},
    {"java.util.Hashtable", IN_FIELD, "count", NULL},
    {"java.util.Properties", DELEGATED, "map", NULL},
    {"java.util.HashSet", DELEGATED, "map", NULL},
    {"java.util.TreeSet", DELEGATED, "m", NULL},
    {"java.util.ArrayDeque", AS_RING, "elements", NULL},
    {"java.util.Collections$SetFromMap", DELEGATED, "m", NULL},
    {"java.util.Collections$SynchronizedMap", DELEGATED, "m", NULL},
    {"java.util.Collections$UnmodifiableMap", DELEGATED, "m", NULL},
    {"java.util.Collections$SynchronizedCollection", DELEGATED, "c", NULL},
    {"java.util.Collections$UnmodifiableCollection", DELEGATED, "c", NULL},
    {"java.util.concurrent.ConcurrentHashMap", IN_STRIPES, "baseCount", "counterCells"},
    {"java.util.concurrent.ConcurrentHashMap$CollectionView", DELEGATED, "map", NULL},
    {"java.util.concurrent.CopyOnWriteArrayList", AS_LENGTH, "array", NULL},
    {"java.util.concurrent.CopyOnWriteArraySet", DELEGATED, "al", NULL},
    {"java.util.concurrent.ArrayBlockingQueue", IN_FIELD, "count", NULL},
    {"java.util.concurrent.LinkedBlockingDeque", IN_FIELD, "count", NULL},
    {"java.util.concurrent.LinkedBlockingQueue", DELEGATED, "count", NULL},
    {"java.util.concurrent.PriorityBlockingQueue", IN_FIELD, "size", NULL},
    {"java.util.concurrent.DelayQueue", DELEGATED, "q", NULL},
    {"java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue", IN_FIELD, "size", NULL},
    {"java.util.concurrent.atomic.AtomicInteger", IN_FIELD, "value", NULL},
};

/* It only counts for a collection, and is none itself. */
static const struct collection *const COUNTER = &collections[RS_COUNT(collections) - 1];

/* 1 + the place in collections, or 0. */
static uint32_t find_collection(uintptr_t klass, const char *unused) {
    enum { DEEPEST_CLASS = 32 };
    char name[RS_NAME_SIZE];
    (void)unused;
    for (int depth = 0; depth < DEEPEST_CLASS && klass && rs_klass_name(klass, name, sizeof name); depth++) {
        for (uint32_t i = 0; i < RS_COUNT(collections); i++) {
            if (strcmp(name, collections[i].class_name) == 0 && rs_field_offset(klass, collections[i].field))
                return i + 1;
        }
        klass = rs_super_klass(klass);
    }
    return 0;
}

/* What a function says of an object's class and a name. */
static uint32_t recall(rs_peeker *peeker, uintptr_t object, const char *name,
                       uint32_t (*find)(uintptr_t klass, const char *name)) {
    char head[sizeof(uint64_t) * 2] = {0};
    if (!object || !rs_read_safely(head, object, rs_heap_layout.word_offset + sizeof(uint64_t)))
        return 0;
    uintptr_t klass = rs_word_klass(&rs_heap_layout, rs_class_word(&rs_heap_layout, head));
    size_t at = rs_mix(rs_mix(klass) + (uintptr_t)name) % RS_COUNT(peeker->known);
    if (peeker->known[at].klass != klass || peeker->known[at].name != name) {
        rs_object checked;
        peeker->known[at].klass = klass;
        peeker->known[at].name = name;
        peeker->known[at].answer =
            rs_object_at(object, &checked) && !checked.element_size ? find(checked.klass, name) : 0;
    }
    return peeker->known[at].answer;
}

uintptr_t rs_peek_slot(uintptr_t slot) {
    char copy[sizeof(uintptr_t)] = {0};
    return rs_read_safely(copy, slot, rs_heap_layout.reference_size) ? rs_slot_address(copy) : 0;
}

uintptr_t rs_peek_reference(rs_peeker *peeker, uintptr_t object, const char *name) {
    uint32_t offset = recall(peeker, object, name, rs_field_offset);
    return offset ? rs_peek_slot(object + offset) : 0;
}

bool rs_peek_number(rs_peeker *peeker, uintptr_t object, const char *name, size_t bytes, int64_t *value) {
    uint32_t offset = recall(peeker, object, name, rs_field_offset);
    uint64_t bits = 0;
    if (!offset || !rs_read_safely(&bits, object + offset, bytes))
        return false;
    *value = (int64_t)(bits << (64 - 8 * bytes)) >> (64 - 8 * bytes);
    return true;
}

static int64_t count_stripes(rs_peeker *peeker, uintptr_t object, const struct collection *kind) {
    int64_t sum = RS_UNKNOWN;
    uintptr_t cells = rs_peek_reference(peeker, object, kind->cells);
    rs_object array = {0};
    if (!rs_peek_number(peeker, object, kind->field, sizeof sum, &sum) ||
        (cells && (!rs_object_at(cells, &array) || array.length > MOST_CELLS)))
        return RS_UNKNOWN;
    for (uintptr_t i = 0; i < array.length; i++) {
        int64_t part = 0;
        rs_peek_number(peeker, rs_peek_slot(cells + array.first_element + i * array.element_size), "value",
                       sizeof part, &part);
        sum = (int64_t)((uint64_t)sum + (uint64_t)part);
    }
    return sum;
}

static int64_t count_entries(rs_peeker *peeker, uintptr_t object, const struct collection *kind) {
    int64_t first = 0;
    int64_t last = 0;
    rs_object array;
    if (kind->counting == IN_STRIPES)
        return count_stripes(peeker, object, kind);
    if (kind->counting == IN_FIELD)
        return rs_peek_number(peeker, object, kind->field, sizeof(int32_t), &last) ? last : RS_UNKNOWN;
    if (!rs_object_at(rs_peek_reference(peeker, object, kind->field), &array))
        return RS_UNKNOWN;
    if (kind->counting == AS_LENGTH)
        return array.length;
    if (!rs_peek_number(peeker, object, "head", sizeof(int32_t), &first) ||
        !rs_peek_number(peeker, object, "tail", sizeof(int32_t), &last))
        return RS_UNKNOWN;
    return last - first + (last < first ? array.length : 0);
}

int64_t rs_peek_entries(rs_peeker *peeker, uintptr_t object) {
    for (int depth = 0; depth < MOST_WRAPPERS; depth++) {
        uint32_t found = recall(peeker, object, "", find_collection);
        const struct collection *kind = found ? &collections[found - 1] : NULL;
        if (!kind || (kind == COUNTER && !depth))
            break;
        if (kind->counting != DELEGATED) {
            int64_t entries = count_entries(peeker, object, kind);
            return entries < 0 ? RS_UNKNOWN : entries;
        }
        object = rs_peek_reference(peeker, object, kind->field);
    }
    return RS_UNKNOWN;
}

bool rs_has_stayed(uintptr_t address, uint32_t epoch) {
    return rs_heap_pause_count() % 2 == 0 && rs_heap_settled() && rs_heap_epoch_at(address) == epoch;
}

static rs_peeker for_segments;

bool rs_segment_is_void(uintptr_t segment, uint32_t epoch) {
    int64_t state = 0;
    uintptr_t session = rs_peek_reference(&for_segments, segment, "scope");
    rs_peek_number(&for_segments, session, "state", sizeof(int32_t), &state);
    return (state < 0 || rs_peek_reference(&for_segments, session, "ref")) && rs_has_stayed(segment, epoch);
}

void rs_forget_segments(void) {
    for_segments = (rs_peeker){0};
}
