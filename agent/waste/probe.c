#include "waste/probe.h"

#include "mark/slots.h"

enum { MOST_WRAPPERS = 4 };

/* One attempt to finish a probe. */
typedef struct attempt {
    rs_prober *prober;
    rs_mark *mark;
    rs_cache *cache;
    bool near;
    bool later; /* something could not be read now */
    const rs_probe *probe;
} attempt;

RS_HOT bool read_reference(rs_worker *worker, const char *slot, uint64_t *target) {
    const rs_scanner scanner = rs_scanner_open(worker);
    return rs_decode(&scanner, rs_variant_of(worker->mark), slot, target);
}

static bool is_understood(rs_worker *worker, const rs_type *type, const char *object) {
    uint64_t target = 0;
    return !type->unless || !read_reference(worker, object + type->unless, &target);
}

RS_HOT void add(rs_prober *prober, const rs_probe *probe, rs_measure measure, uint64_t bytes,
                uint64_t objects) {
    uint32_t zone = rs_zone_at(&prober->adder.worker->mark->map, probe->owner);
    rs_add_sum(&prober->adder, zone, probe->site, measure, bytes, objects);
}

bool rs_probe_begin(rs_prober *prober, const char *object, rs_probe *probe) {
    rs_worker *worker = prober->adder.worker;
    const rs_type *type = probe->type;
    if (!is_understood(worker, type, object))
        return false;
    probe->size = rs_size_of(type, object);
    if (type->inner && read_reference(worker, object + type->inner, &probe->target))
        return rs_zone_of_object(&worker->mark->map, probe->target);
    if (type->size && !probe->size && type->structure != RS_BUILDER)
        add(prober, probe, RS_EMPTY, probe->owner_bytes, 1);
    return false;
}

RS_HOT const char *view(attempt *at, uint64_t position, uint64_t bytes) {
    at->later |= at->near && position - at->cache->start >= RS_CACHE_WINDOW;
    if (at->later || position >= at->mark->map.span || !rs_heap_map_holds(&at->mark->map, position, bytes))
        return NULL;
    const char *start = rs_cache_view(at->cache, position, bytes);
    at->later |= !start && at->cache->interrupted;
    return start;
}

RS_HOT rs_object_view object_at(attempt *at, uint64_t position) {
    const rs_layout *layout = &at->mark->heap->layout;
    const char *start = view(at, position, layout->smallest);
    uint64_t word = start ? rs_class_word(layout, start) : 0;
    rs_class *class = word ? rs_classes_find(&at->mark->classes.table, word) : NULL;
    class = word && !class ? rs_classes_learn(&at->mark->classes, word, false) : class;
    if (class && class->shape.bytes > layout->smallest)
        start = view(at, position, class->shape.bytes);
    uint64_t bytes = class && start ? rs_object_bytes(layout, &class->shape, start) : 0;
    return bytes && rs_heap_map_holds(&at->mark->map, position, bytes) ? (rs_object_view){class, start, bytes}
                                                                       : (rs_object_view){0};
}

static void finish_string(attempt *at, uint64_t position, const rs_object_view *array, uint64_t length) {
    rs_prober *prober = at->prober;
    const rs_probe *probe = at->probe;
    uint64_t start = position + array->class->shape.bytes;
    uint64_t end = start + (length << array->class->shape.element_shift);
    uint64_t hash = 1;
    for (uint64_t piece = 0; start < end; start += piece) {
        piece = end - start < RS_BLOCK ? end - start : RS_BLOCK;
        const char *contents = view(at, start, piece);
        if (!contents || (piece == RS_BLOCK && !rs_worker_step(prober->runner, RS_BLOCK / 64)))
            return;
        hash = rs_hash_contents(hash, contents, piece);
    }
    add(prober, probe, RS_STRING_OBJECTS, probe->owner_bytes, 1);
    rs_add_value(&prober->adder, hash, probe->site, probe->owner_bytes + array->bytes);
    if (prober->facts.could_deduplicate)
        rs_add_value(&prober->adder, hash, RS_WHOLE_HEAP, array->bytes);
}

static rs_measure spare_measure(rs_structure structure) {
    return structure == RS_ARRAY_LIST ? RS_SPARE_IN_LISTS
           : structure == RS_DEQUE    ? RS_SPARE_IN_DEQUES
           : structure == RS_BUILDER  ? RS_SPARE_IN_BUILDERS
                                      : RS_SPARE_IN_MAPS;
}

static void finish_collection(attempt *at, const rs_object_view *array, uint64_t length) {
    const rs_probe *probe = at->probe;
    rs_structure structure = probe->type->structure;
    int64_t size = probe->size + (probe->size < 0 && structure == RS_DEQUE ? (int64_t)length : 0);
    /* All empty lists share one array of no length. */
    if (!size && structure != RS_BUILDER) {
        add(at->prober, probe, RS_EMPTY, probe->owner_bytes + (length ? array->bytes : 0), 1);
    } else if (size >= 0) {
        const rs_shape *shape = &array->class->shape;
        uint64_t alignment = at->mark->heap->layout.alignment;
        uint64_t elements = rs_length_needed(structure, (uint64_t)size, at->prober->facts.release);
        uint64_t needed = (shape->bytes + (elements << shape->element_shift) + alignment - 1) & -alignment;
        if (needed < array->bytes)
            add(at->prober, probe, spare_measure(structure), array->bytes - needed, 1);
    }
}

/* A wrapper goes with an empty collection. That is counted when the marker comes to it. */
static void finish_wrapper(attempt *at, uint64_t position) {
    rs_worker *worker = at->prober->adder.worker;
    for (int depth = 0; depth < MOST_WRAPPERS; depth++) {
        rs_object_view inner = object_at(at, position);
        const rs_type *type = inner.class ? rs_type_of(at->prober->types, at->mark, inner.class) : NULL;
        if (!type || !is_understood(worker, type, inner.start))
            return;
        if (type->size && !rs_size_of(type, inner.start))
            add(at->prober, at->probe, RS_EMPTY, at->probe->owner_bytes, 0);
        if (type->structure != RS_WRAPPER || !read_reference(worker, inner.start + type->inner, &position))
            return;
    }
}

bool rs_probe_finish(rs_prober *prober, rs_cache *cache, bool near, const rs_probe *probe) {
    rs_worker *worker = prober->adder.worker;
    const rs_layout *layout = &worker->mark->heap->layout;
    attempt at = {prober, worker->mark, cache, near, false, probe};
    uint64_t target = probe->target;
    if (target == RS_MOVED_TARGET) {
        const char *slot = view(&at, probe->owner + probe->type->inner, layout->reference_size);
        if (!slot || !read_reference(worker, slot, &target))
            return !at.later;
    }
    if (probe->type->structure == RS_WRAPPER) {
        finish_wrapper(&at, target);
        return !at.later;
    }
    rs_object_view array = object_at(&at, target);
    if (!array.class || array.class->shape.form < RS_FORM_VALUE_ARRAY)
        return !at.later;
    uint64_t length = rs_u32_at(array.start, layout->length_offset);
    if (probe->type->structure == RS_STRING)
        finish_string(&at, target, &array, length);
    else
        finish_collection(&at, &array, length);
    return !at.later;
}
