#include "mark/classes.h"

#include "mark/totals.h"
#include "os/memory.h"

/* Room for classes that are loaded meanwhile. */
enum { SPARE_CLASSES = 2048, MOST_RUNS = 4096, DEEPEST_CLASS = 256 };

static size_t table_bytes(const rs_classes *classes) {
    return sizeof(rs_class) << (64 - classes->table.shift);
}

static rs_class_info *add(rs_classes *classes, uintptr_t klass, uint32_t unit) {
    uint32_t *id = classes->count < classes->limit ? rs_index_place(&classes->ids, klass) : NULL;
    if (!id) {
        *(classes->count < classes->limit ? &classes->out_of_room : &classes->overflowed) = true;
        return NULL;
    }
    if (!*id) {
        *id = classes->count++;
        classes->infos[*id] = (rs_class_info){.klass = klass, .unit = unit};
    }
    return &classes->infos[*id];
}

bool rs_classes_open(rs_classes *classes, const rs_heap_description *heap, rs_fields *fields) {
    *classes = (rs_classes){.heap = heap,
                            .fields = fields,
                            .limit = (uint32_t)(heap->class_count + heap->class_count / 8 + SPARE_CLASSES),
                            .count = RS_FIRST_CLASS,
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    classes->table.shift = (unsigned)__builtin_clzl((uint64_t)classes->limit * 3 / 2);
    classes->table.places = rs_reserve(table_bytes(classes));
    classes->infos = rs_reserve(classes->limit * sizeof *classes->infos);
    classes->scratch = rs_reserve(MOST_RUNS * sizeof *classes->scratch);
    rs_arena_open(&classes->arena);
    bool whole = classes->limit <= 1U << RS_TOTALS_KEY_BITS && classes->table.places && classes->infos &&
                 classes->scratch;
    for (size_t i = 0; whole && i < heap->class_count; i++)
        whole = add(classes, heap->classes[i].klass, heap->classes[i].unit);
    return whole;
}

void rs_classes_close(rs_classes *classes) {
    if (!classes->limit)
        return;
    rs_release(classes->table.places, table_bytes(classes));
    rs_release(classes->infos, classes->limit * sizeof *classes->infos);
    rs_release(classes->scratch, MOST_RUNS * sizeof *classes->scratch);
    rs_index_clear(&classes->ids);
    rs_arena_clear(&classes->arena);
    *classes = (rs_classes){0};
}

/* The marker trusts the runs, so none may reach outside the instance. */
static bool read_shape(rs_classes *classes, uintptr_t klass, rs_shape *into) {
    rs_shape shape = {0};
    const rs_field_run *runs = classes->scratch;
    if (!classes->heap->read_class(klass, &shape, classes->scratch, MOST_RUNS))
        return false;
    for (uint32_t i = 0; i < shape.run_count; i++) {
        if (runs[i].offset + (uint64_t)runs[i].count * classes->heap->layout.reference_size > shape.bytes)
            return false;
    }
    void *copy = rs_arena_take(&classes->arena, (shape.run_count + 1U) * sizeof *runs);
    if (!copy) {
        classes->out_of_room = true;
        return false;
    }
    shape.runs = (uintptr_t)memcpy(copy, runs, shape.run_count * sizeof *runs);
    *into = shape;
    return true;
}

static rs_class_info *find_and_read(rs_classes *classes, uintptr_t klass, bool only_listed) {
    uint32_t id = klass ? rs_index_get(&classes->ids, klass) : 0;
    rs_class_info *info = id ? &classes->infos[id] : NULL;
    rs_shape shape = {0};
    if (info && !info->read)
        read_shape(classes, klass, &info->shape);
    else if (!info && klass && !only_listed && read_shape(classes, klass, &shape) &&
             (info = add(classes, klass, 0)))
        info->shape = shape;
    if (info)
        info->read = true;
    return info && info->shape.bytes ? info : NULL;
}

/* The place of a reference among those of a class, or -1. */
static ptrdiff_t reference_index(const rs_class_info *info, uint32_t offset, uint32_t size) {
    const rs_field_run *runs = (const rs_field_run *)info->shape.runs;
    size_t before = 0;
    for (uint32_t i = 0; i < info->shape.run_count; before += runs[i++].count) {
        if (offset - runs[i].offset < runs[i].count * size)
            return (ptrdiff_t)(before + (offset - runs[i].offset) / size);
    }
    return -1;
}

static uint32_t field_at(rs_classes *classes, const rs_class_info *info, const rs_class_info *super,
                         uint32_t offset) {
    ptrdiff_t inherited = super ? reference_index(super, offset, classes->heap->layout.reference_size) : -1;
    if (inherited >= 0)
        return super->fields ? super->fields[inherited] : 0;
    if (info->traits.flags & RS_TRAIT_INSIDES)
        return info->traits.flags & RS_TRAIT_STRING ? classes->string_field : 0;
    /* Classes of one name and size are taken for copies of one class, whose fields count together. */
    return rs_fields_id(classes->fields, info->traits.name_key + rs_mix(info->shape.bytes),
                        (rs_field){.kind = RS_HOLDER_FIELD,
                                   .owner = info->klass,
                                   .offset = offset,
                                   .serves = info->traits.flags & RS_TRAIT_SERVES});
}

static size_t slot_count(const rs_class_info *info) {
    const rs_field_run *runs = (const rs_field_run *)info->shape.runs;
    size_t count = 0;
    for (uint32_t i = 0; i < info->shape.run_count; i++)
        count += runs[i].count;
    return count;
}

size_t rs_named_slots(const rs_class_info *info) {
    return info->fields ? slot_count(info) : 0;
}

static void name_fields(rs_classes *classes, rs_class_info *info, const rs_class_info *super) {
    const rs_field_run *runs = (const rs_field_run *)info->shape.runs;
    size_t count = slot_count(info);
    uint32_t *fields = count ? rs_arena_take(&classes->arena, count * sizeof *fields) : NULL;
    classes->out_of_room |= count && !fields;
    for (uint32_t i = 0, at = 0; fields && i < info->shape.run_count; i++) {
        for (uint32_t k = 0; k < runs[i].count; k++, at++) {
            fields[at] =
                field_at(classes, info, super, runs[i].offset + k * classes->heap->layout.reference_size);
            if (fields[at])
                info->fields = fields;
        }
    }
}

static void inherit(rs_class_traits *traits, const rs_class_traits *super) {
    traits->flags |= super->flags & RS_TRAIT_HEADS;
    if (traits->role)
        return;
    traits->role = super->role;
    memcpy(traits->offsets, super->offsets, sizeof traits->offsets);
}

/* A class inherits traits and fields, so its superclasses are described first. */
static void describe(rs_classes *classes, rs_class_info *info) {
    rs_class_info *chain[DEEPEST_CLASS];
    size_t depth = 0;
    for (; classes->fields && info && !info->described && depth < DEEPEST_CLASS; depth++) {
        info->described = true;
        info->traits = classes->heap->read_traits(info->klass);
        chain[depth] = info;
        bool array = info->shape.form >= RS_FORM_VALUE_ARRAY;
        info = array ? NULL : find_and_read(classes, info->traits.super, false);
    }
    for (const rs_class_info *super = info; depth--; super = chain[depth]) {
        if (super)
            inherit(&chain[depth]->traits, &super->traits);
        name_fields(classes, chain[depth], super);
    }
}

bool rs_classes_read_all(rs_classes *classes) {
    for (size_t i = 0; i < classes->heap->class_count; i++) {
        rs_class_info *info = find_and_read(classes, classes->heap->classes[i].klass, true);
        if (!info)
            return false;
        describe(classes, info);
    }
    return true;
}

static void simplify(rs_class *class, uint32_t reference_size) {
    const rs_field_run *runs = (const rs_field_run *)class->shape.runs;
    class->simple = (class->shape.form >= RS_FORM_VALUE_ARRAY || class->shape.form == RS_FORM_INSTANCE) &&
                    !class->role && !(class->traits & RS_TRAIT_SERVES);
    for (uint32_t i = 0; class->simple && i < class->shape.run_count; i++) {
        uint64_t first = runs[i].offset / reference_size;
        /* The fields are in the order of the runs, which must then be that of the bits. */
        class->simple = first + runs[i].count < 64 && !(class->slots >> first);
        class->slots |= class->simple ? ((UINT64_C(1) << runs[i].count) - 1) << first : 0;
    }
}

rs_class *rs_classes_learn(rs_classes *classes, uint64_t word, bool only_listed) {
    pthread_mutex_lock(&classes->lock);
    uint64_t found = 0;
    rs_class *place = rs_classes_place(&classes->table, word, &found);
    rs_class_info *info =
        found || !word ? NULL
                       : find_and_read(classes, rs_word_klass(&classes->heap->layout, word), only_listed);
    if (info) {
        describe(classes, info);
        place->shape = info->shape;
        place->id = (uint32_t)(info - classes->infos);
        place->unit = info->unit;
        place->fields = info->fields;
        place->traits = info->traits.flags;
        place->role = info->traits.role;
        simplify(place, classes->heap->layout.reference_size);
        atomic_store_explicit(&place->word, word, memory_order_release);
    }
    pthread_mutex_unlock(&classes->lock);
    return found || info ? place : NULL;
}

const rs_class_info *rs_classes_mirrored(rs_classes *classes, uintptr_t klass) {
    pthread_mutex_lock(&classes->lock);
    uint32_t id = klass ? rs_index_get(&classes->ids, klass) : 0;
    if (id && classes->fields)
        describe(classes, find_and_read(classes, klass, true));
    pthread_mutex_unlock(&classes->lock);
    return id ? &classes->infos[id] : NULL;
}
