/* A seeded heap in plain memory, described to the marker as a JVM's would be, and a model of it that a simple
 * reference marker can walk. One exists at a time. */
#pragma once

#include "mark/mark.h"

#include <stdlib.h>

enum { FAKE_OBJECTS = 20000, FAKE_REFERENCES = 1 << 18, FAKE_ROOTS = 24, FAKE_UNITS = 4, FAKE_POOLS = 3 };
enum { FAKE_REGION_SHIFT = 17, FAKE_REGIONS = 256, FAKE_YOUNG_REGIONS = 64, NOTHING = -1 };
/* The instance classes from FIRST_PLAIN on have 0 to 4 references; the last few are in units. */
enum {
    BYTES,
    ARRAY,
    MIRROR,
    SOFT,
    FIRST_PLAIN,
    FAKE_CLASSES = FIRST_PLAIN + 20,
    FIRST_IN_UNIT = FAKE_CLASSES - 6
};
/* The fields of the model: an instance's, a class's statics, and the rest. */
enum {
    FIRST_STATIC = FAKE_CLASSES * 4,
    FIELD_SOFT = FIRST_STATIC + FAKE_CLASSES * 4,
    FIELD_JNI,
    FIRST_STACK,
    FAKE_FIELDS = FIRST_STACK + FAKE_POOLS
};
/* In every object, after the header and the length or a mirror's own fields. */
enum {
    LENGTH_AT = 12,
    MIRROR_WORDS_AT = 12,
    MIRROR_KLASS_AT = 16,
    MIRROR_STATICS_AT = 24,
    MIRROR_BYTES = 32
};

typedef enum fake_encoding {
    FAKE_NARROW,
    FAKE_WIDE,
    FAKE_COLOURED,
    FAKE_COMPACT,
    FAKE_ENCODINGS
} fake_encoding;

typedef struct fake_object {
    int class;
    uint32_t length;  /* of an array */
    int first, count; /* its references */
    uint64_t position, bytes;
} fake_object;

/* Object N, for N below FAKE_CLASSES, is the mirror of class N. */
static struct {
    fake_encoding encoding;
    unsigned seed;
    char *memory;
    rs_heap_description heap;
    rs_loaded_class classes[FAKE_CLASSES];
    fake_object objects[FAKE_OBJECTS];
    int targets[FAKE_REFERENCES];
    struct {
        int object, field;
        bool guessed;
    } roots[FAKE_ROOTS];
    uint64_t tops[FAKE_REGIONS];
    uint32_t epochs[FAKE_REGIONS];
    _Atomic uint64_t pauses;
    void (*on_pause_count)(void);
} fake;

/* Held while the model changes, and while a survey's worker reads roots from it. */
static pthread_mutex_t fake_lock = PTHREAD_MUTEX_INITIALIZER;

static inline uint32_t fake_below(uint32_t bound) {
    return (uint32_t)rand_r(&fake.seed) % bound;
}

static inline uintptr_t fake_klass(int class) {
    return 0x1000 + 16 * (uintptr_t)(class + 1);
}

static inline int fake_class_of(uintptr_t klass) {
    return (int)((klass - 0x1000) / 16) - 1;
}

static inline uint32_t fake_unit(int class) {
    return class < FIRST_IN_UNIT ? 0 : 1 + (uint32_t)(class - FIRST_IN_UNIT) % (FAKE_UNITS - 1);
}

static inline bool fake_is_plumbing(int class) {
    return class < FIRST_PLAIN || class % 3 == 0;
}

static inline uint32_t fake_first_slot(int class) {
    return class == MIRROR ? MIRROR_BYTES : class >= FIRST_PLAIN && fake.encoding == FAKE_COMPACT ? 8 : 16;
}

static inline uint32_t fake_fixed_slots(int class) {
    return class >= FIRST_PLAIN ? (uint32_t) class % 5 : class == SOFT;
}

static inline bool fake_read_class(uintptr_t klass, rs_shape *shape, rs_field_run *runs, size_t room) {
    static const rs_form forms[] = {RS_FORM_VALUE_ARRAY, RS_FORM_REFERENCE_ARRAY, RS_FORM_MIRROR,
                                    RS_FORM_SOFT_REFERENCE};
    int class = fake_class_of(klass);
    uint32_t size = fake.heap.layout.reference_size;
    if (klass % 16 || klass <= 0x1000 || klass > fake_klass(FAKE_CLASSES - 1) || !room)
        return false;
    *runs = (rs_field_run){fake_first_slot(class), fake_fixed_slots(class)};
    *shape = (rs_shape){.bytes = (runs->offset + runs->count * size + 7) / 8 * 8,
                        .form = class < FIRST_PLAIN ? forms[class] : RS_FORM_INSTANCE,
                        .element_shift = class == ARRAY ? (uint8_t)__builtin_ctz(size) : 0,
                        .run_count = class >= FIRST_PLAIN && runs->count};
    return true;
}

static inline rs_class_traits fake_read_traits(uintptr_t klass) {
    return (rs_class_traits){.name_key = klass,
                             .flags = fake_is_plumbing(fake_class_of(klass)) ? RS_TRAIT_INSIDES : 0};
}

static inline uintptr_t fake_address(int object) {
    return fake.heap.base + fake.objects[object].position;
}

static inline uintptr_t fake_root_address(int object) {
    pthread_mutex_lock(&fake_lock);
    uintptr_t address = fake_address(object);
    pthread_mutex_unlock(&fake_lock);
    return address;
}

static inline void fake_visit_ranges(rs_range_visitor *visitor, void *argument) {
    for (uint64_t i = 0; i < FAKE_REGIONS; i++) {
        uintptr_t bottom = fake.heap.base + (i << FAKE_REGION_SHIFT);
        visitor(&(rs_heap_range){bottom, bottom + fake.tops[i], bottom + (1 << FAKE_REGION_SHIFT),
                                 i >= FAKE_REGIONS - FAKE_YOUNG_REGIONS, false},
                argument);
    }
}

static inline int fake_region_at(uintptr_t address) {
    return (int)((address - fake.heap.base) >> FAKE_REGION_SHIFT);
}

static inline uint64_t fake_pause_count(void) {
    pthread_mutex_lock(&fake_lock);
    if (fake.on_pause_count)
        fake.on_pause_count();
    pthread_mutex_unlock(&fake_lock);
    return fake.pauses;
}

static inline bool fake_settled(void) {
    return true;
}

static inline uint32_t fake_epoch(int region) {
    return fake.epochs[region];
}

static inline uint32_t fake_epoch_at(uintptr_t address) {
    return fake.epochs[fake_region_at(address)];
}

static inline uintptr_t fake_uncolour(uintptr_t reference, bool careful) {
    (void)careful;
    return fake.heap.base + (reference >> RS_COLOURED_NULL_BITS) - 8;
}

static inline void fake_visit_unit(const void *units, uint32_t unit, bool careful, rs_root_visitor *visitor,
                                   void *argument) {
    (void)units, (void)careful;
    for (int class = 0; class < FAKE_CLASSES; class ++) {
        if (fake_unit(class) == unit)
            visitor(&(rs_root){fake_root_address(class), RS_ROOT_CLASS, fake_klass(class)}, argument);
    }
}

/* The guessed roots come with words that are no references. */
static inline void fake_visit_roots(void *source, bool guessed, rs_root_visitor *visitor, void *argument) {
    (void)source;
    for (int i = 0; i < FAKE_ROOTS; i++) {
        int field = fake.roots[i].field;
        rs_root root = {fake_root_address(fake.roots[i].object), RS_ROOT_JVM, 0};
        if (field != NOTHING)
            root = (rs_root){root.address, field == FIELD_JNI ? RS_ROOT_JNI : RS_ROOT_STACK,
                             (uintptr_t)(field - FIELD_JNI)};
        if (fake.roots[i].guessed == guessed)
            visitor(&root, argument);
        if (guessed) {
            visitor(&(rs_root){root.address + 3, RS_ROOT_STACK, 1}, argument);
            visitor(&(rs_root){fake.heap.base + fake.heap.span - 8, RS_ROOT_STACK, 1}, argument);
        }
    }
}

static inline void fake_put(uint64_t position, uint64_t value, size_t bytes) {
    memcpy(fake.memory + position, &value, bytes);
}

static inline void fake_write_slot(const fake_object *object, int slot) {
    uint32_t size = fake.heap.layout.reference_size;
    int target = fake.targets[object->first + slot];
    uint64_t from_null = target == NOTHING ? 0 : fake.objects[target].position + 8;
    uint64_t reference = size == 4 ? from_null / 8 : from_null ? fake_address(target) : 0;
    if (fake.encoding == FAKE_COLOURED)
        reference = from_null << RS_COLOURED_NULL_BITS | 0x1510;
    fake_put(object->position + fake_first_slot(object->class) + (uint64_t)slot * size, reference, size);
}

static inline void fake_write(int index) {
    const fake_object *object = &fake.objects[index];
    memset(fake.memory + object->position, 0, object->bytes);
    fake_put(object->position + fake.heap.layout.word_offset, (uint64_t)object->class + 1, 4);
    if (object->class <= ARRAY)
        fake_put(object->position + LENGTH_AT, object->length, 4);
    if (object->class == MIRROR) {
        fake_put(object->position + MIRROR_WORDS_AT, object->bytes / 8, 4);
        fake_put(object->position + MIRROR_KLASS_AT, fake_klass(index), 8);
        fake_put(object->position + MIRROR_STATICS_AT, (uint64_t)object->count, 4);
    }
    for (int slot = 0; slot < object->count; slot++)
        fake_write_slot(object, slot);
}

/* Puts an object at *next. It may run on into the following regions. */
static inline void fake_place(fake_object *object, uint64_t *next) {
    object->position = *next;
    *next += object->bytes;
    for (uint64_t region = object->position >> FAKE_REGION_SHIFT; region << FAKE_REGION_SHIFT < *next;
         region++) {
        uint64_t top = *next - (region << FAKE_REGION_SHIFT);
        fake.tops[region] = top < 1 << FAKE_REGION_SHIFT ? top : 1 << FAKE_REGION_SHIFT;
    }
}

static inline fake_object fake_draw(int index, int first) {
    uint32_t kind = fake_below(100);
    fake_object object = {.first = first,
                          .class = FIRST_PLAIN + (int)fake_below(FIRST_IN_UNIT - FIRST_PLAIN)};
    if (index < FAKE_CLASSES)
        object.class = MIRROR;
    else if (kind < 15)
        object.class = kind < 10 ? BYTES : kind < 14 ? ARRAY : SOFT;
    else if (!fake_below(3000))
        object.class = FIRST_IN_UNIT + (int)fake_below(FAKE_CLASSES - FIRST_IN_UNIT);
    object.length = object.class == BYTES ? fake_below(fake_below(300) ? 200 : 300000) : fake_below(12);
    if (index == FAKE_OBJECTS / 2) {
        object.class = ARRAY;
        object.length = 40000;
    }
    object.count = (int)(object.class == MIRROR  ? fake_below(4)
                         : object.class == ARRAY ? object.length
                                                 : fake_fixed_slots(object.class));
    uint64_t tail =
        object.class == BYTES ? object.length : (uint64_t)object.count * fake.heap.layout.reference_size;
    object.bytes = (fake_first_slot(object.class) + tail + 7) / 8 * 8;
    return object;
}

/* Mostly a forest, in which an object hangs from a free slot of an earlier one; then some references
 * anywhere. */
static inline void fake_link(int slots) {
    for (int i = FAKE_CLASSES; i < FAKE_OBJECTS; i++) {
        for (int tries = 0; tries < 50; tries++) {
            const fake_object *parent =
                &fake.objects[fake_below(4) ? fake_below((uint32_t)i) : (uint32_t)i - 1];
            int *slot = parent->count
                            ? &fake.targets[parent->first + (int)fake_below((uint32_t)parent->count)]
                            : NULL;
            if (slot && *slot == NOTHING) {
                *slot = i;
                break;
            }
        }
    }
    for (uint32_t links = fake_below(3) * fake_below(3000); links; links--) {
        int *slot = &fake.targets[fake_below((uint32_t)slots)];
        *slot = *slot == NOTHING ? FAKE_OBJECTS - 1 - (int)fake_below(1 + fake_below(FAKE_OBJECTS)) : *slot;
    }
    for (int i = 0; i < FAKE_ROOTS; i++) {
        fake.roots[i].object = FAKE_CLASSES + (int)fake_below(1 + fake_below(2000));
        fake.roots[i].guessed = i % 4 == 0;
        fake.roots[i].field = i % 4 == 1 ? NOTHING : i % 4 == 2 ? FIELD_JNI : FIRST_STACK + i % FAKE_POOLS;
    }
}

static inline void fake_describe(fake_encoding encoding) {
    bool compact = encoding == FAKE_COMPACT;
    uint64_t span = (uint64_t)FAKE_REGIONS << FAKE_REGION_SHIFT;
    fake.memory = rs_reserve_unpaid(span);
    fake.heap = (rs_heap_description){.layout = {.reference_size = encoding == FAKE_NARROW || compact ? 4 : 8,
                                                 .narrow_base = (uintptr_t)fake.memory - 8,
                                                 .narrow_shift = 3,
                                                 .alignment = 8,
                                                 .smallest = compact ? 8 : 16,
                                                 .word_offset = compact ? 0 : 8,
                                                 .word_mask = UINT32_MAX,
                                                 .klass_base = 0x1000,
                                                 .fresh_mask = ~(uint64_t)UINT32_MAX,
                                                 .klass_shift = 4,
                                                 .length_offset = LENGTH_AT,
                                                 .referent_offset = 16,
                                                 .mirror_klass_offset = MIRROR_KLASS_AT,
                                                 .mirror_words_offset = MIRROR_WORDS_AT,
                                                 .mirror_statics_offset = MIRROR_STATICS_AT},
                                      .base = (uintptr_t)fake.memory,
                                      .span = span,
                                      .capacity = span,
                                      .unit_shift = FAKE_REGION_SHIFT,
                                      .regions = FAKE_REGIONS,
                                      .visit_ranges = fake_visit_ranges,
                                      .region_at = fake_region_at,
                                      .pause_count = fake_pause_count,
                                      .settled = fake_settled,
                                      .epoch = fake_epoch,
                                      .epoch_at = fake_epoch_at,
                                      .uncolour = encoding == FAKE_COLOURED ? fake_uncolour : NULL,
                                      .read_class = fake_read_class,
                                      .read_traits = fake_read_traits,
                                      .classes = fake.classes,
                                      .class_count = FAKE_CLASSES,
                                      .unit_count = FAKE_UNITS,
                                      .visit_unit = fake_visit_unit};
    for (int class = 0; class < FAKE_CLASSES; class ++)
        fake.classes[class] = (rs_loaded_class){fake_klass(class), fake_unit(class)};
}

/* The objects lie in a random order, all in old regions. */
static inline void fake_build(unsigned seed, fake_encoding encoding) {
    static int order[FAKE_OBJECTS];
    rs_release_unpaid(fake.memory, fake.heap.span);
    memset(&fake, 0, sizeof fake);
    memset(fake.targets, NOTHING, sizeof fake.targets);
    fake.seed = seed;
    fake.encoding = encoding;
    fake_describe(encoding);
    int slots = 0;
    for (int i = 0; i < FAKE_OBJECTS; slots += fake.objects[i++].count) {
        uint32_t other = fake_below((uint32_t)i + 1);
        fake.objects[i] = fake_draw(i, slots);
        order[i] = order[other];
        order[other] = i;
    }
    fake_link(slots);
    uint64_t next = 0;
    for (int i = 0; i < FAKE_OBJECTS; i++)
        fake_place(&fake.objects[order[i]], &next);
    for (int i = 0; i < FAKE_OBJECTS; i++)
        fake_write(i);
}

static inline int fake_field(int object, int slot) {
    int class = fake.objects[object].class;
    if (class == MIRROR)
        return FIRST_STATIC + object * 4 + slot;
    return class == SOFT ? FIELD_SOFT : fake_is_plumbing(class) ? NOTHING : class * 4 + slot;
}

/* What the reference marker has reached, as if these two fields were null. */
typedef struct fake_walk {
    int cut[3];
    bool seen[FAKE_OBJECTS];
    uint64_t bytes;
} fake_walk;

static inline bool fake_is_cut(const fake_walk *walk, int field) {
    return field != NOTHING && (field == walk->cut[0] || field == walk->cut[1] || field == walk->cut[2]);
}

/* The reference marker. */
static inline void fake_reach(fake_walk *walk, int index) { // NOLINT(misc-no-recursion)
    if (index == NOTHING || walk->seen[index])
        return;
    const fake_object *object = &fake.objects[index];
    walk->seen[index] = true;
    walk->bytes += object->bytes;
    uint32_t unit = fake_unit(object->class == MIRROR ? index : object->class);
    for (int class = FIRST_IN_UNIT; unit && class < FAKE_CLASSES; class ++)
        fake_reach(walk, fake_unit(class) == unit ? class : NOTHING);
    for (int slot = 0; slot < object->count; slot++)
        fake_reach(walk,
                   fake_is_cut(walk, fake_field(index, slot)) ? NOTHING : fake.targets[object->first + slot]);
}

/* The roots that count: those that are no stack's, those that are not guessed, or all. */
typedef enum fake_roots { LASTING_ROOTS, SURE_ROOTS, ALL_ROOTS } fake_roots;

static inline fake_roots fake_root_kind(int root) {
    return fake.roots[root].guessed                ? ALL_ROOTS
           : fake.roots[root].field >= FIRST_STACK ? SURE_ROOTS
                                                   : LASTING_ROOTS;
}

/* The walk lasts until the next call. */
static inline const fake_walk *fake_live_without(const int cut[3], fake_roots roots) {
    static fake_walk walk;
    memset(&walk, 0, sizeof walk);
    memcpy(walk.cut, cut, sizeof walk.cut);
    for (int class = 0; class < FIRST_IN_UNIT; class ++)
        fake_reach(&walk, class);
    for (int i = 0; i < FAKE_ROOTS; i++) {
        if (fake_root_kind(i) <= roots && !fake_is_cut(&walk, fake.roots[i].field))
            fake_reach(&walk, fake.roots[i].object);
    }
    return &walk;
}

static inline const fake_walk *fake_live(int cut, int other_cut, fake_roots roots) {
    return fake_live_without((int[]){cut, other_cut, NOTHING}, roots);
}

/* The model's number for one of the marker's fields. */
static inline int fake_field_named(const rs_field *field) {
    int class = fake_class_of(field->owner);
    uint32_t size = fake.heap.layout.reference_size;
    if (field->kind == RS_HOLDER_FIELD)
        return class * 4 + (int)((field->offset - fake_first_slot(class)) / size);
    if (field->kind == RS_HOLDER_STATIC)
        return FIRST_STATIC + class * 4 + (int)((field->offset - MIRROR_BYTES) / size);
    return field->kind == RS_HOLDER_SOFT
               ? FIELD_SOFT
               : FIELD_JNI + (field->kind == RS_HOLDER_STACK ? (int)field->owner : 0);
}
