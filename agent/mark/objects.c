#include "mark/objects.h"

static rs_class *class_of(rs_worker *worker, uint64_t word) {
    rs_mark *mark = worker->mark;
    rs_class *class = rs_classes_find(&mark->classes.table, word);
    if (class)
        return class;
    /* A scan has listed the classes a moment ago: only a real object can have a newer one. */
    class = rs_classes_learn(&mark->classes, word, !worker->cache && mark->tolerant);
    if (mark->classes.overflowed)
        rs_mark_end(mark, RS_MARK_TOO_MANY_CLASSES);
    rs_mark_need(mark, !mark->classes.out_of_room);
    return class;
}

rs_object_view rs_worker_object_at(rs_worker *worker, uint64_t position) {
    const rs_heap_map *map = &worker->mark->map;
    const rs_layout *layout = &map->heap->layout;
    const char *start = position >= map->span || position & (layout->alignment - 1)
                            ? NULL
                            : rs_view(worker, position, layout->smallest);
    rs_class *class = start ? class_of(worker, rs_class_word(layout, start)) : NULL;
    start = class ? rs_view(worker, position, class->shape.bytes) : NULL;
    uint64_t bytes = start ? rs_object_bytes(layout, &class->shape, start) : 0;
    if (!start || bytes < class->shape.bytes || !rs_heap_map_holds(map, position, bytes) ||
        (class->shape.form == RS_FORM_MIRROR && !(start = rs_view(worker, position, bytes))))
        return (rs_object_view){0};
    return (rs_object_view){class, start, bytes};
}

bool rs_guess_holds(rs_worker *worker, uint64_t position) {
    rs_object_view object = rs_worker_object_at(worker, position);
    uint32_t moved = worker->mark->heap->layout.moved_bits;
    return object.class && (!moved || (rs_u32_at(object.start, 0) & moved) != moved);
}

size_t rs_worker_copy_cards(rs_worker *worker, size_t bin, const uint64_t *bitmap) {
    const rs_heap_map *map = &worker->mark->map;
    uint64_t cards[RS_MAX_BIN_CARDS];
    size_t count = 0;
    for (size_t card = bin * rs_bin_cards(map); card < (bin + 1) * rs_bin_cards(map); card++) {
        uint64_t any = 0;
        for (size_t i = 0; i < RS_CARD_WORDS; i++)
            any |= __atomic_load_n(&bitmap[card * RS_CARD_WORDS + i], __ATOMIC_RELAXED);
        if (any)
            cards[count++] = card << rs_card_shift(map);
    }
    rs_cache_load(worker->cache, cards, count);
    return count;
}
