/* The marker's loop. Nearly all its time is waiting for memory, so it runs as a pipeline: objects are fetched
 * while earlier ones are scanned, and the marks of their references while later ones are. */
#include "hotspot/collectors/zgc_colours.h"
#include "mark/marks.h"

#define HOT static inline __attribute__((always_inline))

enum {
    BATCH = 32,              /* objects scanned between two rounds of marking */
    READY_AHEAD = 2 * BATCH, /* objects kept in flight */
    RUN = 64,                /* slots decoded between two checks for room */
    CARDS_AHEAD = 4,
    /* With less work than this, as along a list, a reference is followed at once into any bin. */
    FEW_OBJECTS = 16,
    FEW_PACKETS = 4,
    COLOURED_NULL_BITS = 16
};

/* The loop is compiled once for each, and once more for a cache. */
typedef enum encoding { NARROW, WIDE, COLOURED } encoding;

HOT const char *view(rs_worker *worker, bool careful, uint64_t position, uint64_t bytes) {
    rs_mark *mark = worker->mark;
    if (!rs_heap_map_holds(&mark->map, position, bytes))
        return NULL;
    return careful ? rs_cache_view(mark->cache, position, bytes) : (const char *)(mark->map.base + position);
}

HOT void make_ready(rs_worker *worker, const rs_heap_map *map, bool careful, uint64_t position) {
    if (!careful) {
        __builtin_prefetch((const char *)(map->base + position));
        __builtin_prefetch((const char *)(map->base + position + 24));
    }
    worker->ready[worker->ready_tail++ % RS_READY_OBJECTS] = position;
}

/* Marks the targets of the first references found. */
static void mark_found(rs_worker *worker, size_t count) {
    rs_mark *mark = worker->mark;
    rs_heap_map map = mark->map;
    uint64_t *found = worker->found;
    size_t fresh = 0;
    /* Without a branch, which no predictor would get right. */
    for (size_t i = 0; i < count; i++) {
        found[fresh] = found[i];
        fresh += !rs_pair_at(&map, found[i]);
    }
    if (mark->worker_count > 1) {
        for (size_t i = 0; i < fresh; i++)
            __builtin_prefetch(&map.marks[found[i] >> map.bit_shift >> 6], 1);
    }
    size_t ready = worker->ready_tail - worker->ready_head;
    bool follow =
        ready + fresh <= FEW_OBJECTS && rs_queue_length(&mark->queues.own[worker->index]) < FEW_PACKETS;
    size_t room = ready < RS_READY_OBJECTS / 2 ? RS_READY_OBJECTS / 2 - ready : 0;
    for (size_t i = 0; i < fresh; i++) {
        if (!room || (!follow && found[i] >> map.bin_shift != worker->bin)) {
            rs_make_grey(worker, &map, found[i]);
        } else if (rs_make_black(&map, found[i])) {
            make_ready(worker, &map, mark->cache, found[i]);
            room--;
        }
    }
    worker->found_count -= count;
    memmove(found, found + count, worker->found_count * sizeof *found);
}

/* False for null. An invalid reference gives a position past the span. */
HOT bool decode(const rs_worker *worker, const rs_heap_map *map, encoding kind, const char *slots,
                size_t index, uint64_t *position) {
    if (kind == NARROW) {
        uint64_t narrow = rs_u32_at(slots + index * sizeof(uint32_t), 0);
        *position = rs_heap_layout.narrow_base + (narrow << rs_heap_layout.narrow_shift) - map->base;
        return narrow != 0;
    }
    uintptr_t reference = 0;
    memcpy(&reference, slots + index * sizeof reference, sizeof reference);
    if (kind == COLOURED ? !(reference >> COLOURED_NULL_BITS) : !reference)
        return false;
    /* A dead object may need a forwarding table that the collector is freeing. */
    if (kind == COLOURED)
        reference = rs_coloured_address(reference,
                                        atomic_load_explicit(&worker->mark->doubtful, memory_order_relaxed));
    *position = reference - map->base;
    return true;
}

HOT void find_target(rs_worker *worker, const rs_heap_map *map, uint64_t position) {
    uint32_t region = position < map->span ? map->regions[position >> map->bin_shift] : 0;
    if (__builtin_expect(!region || position % sizeof(uint64_t), 0)) {
        rs_worker_invalid(worker);
        return;
    }
    __builtin_prefetch(&map->marks[position >> map->bit_shift >> 6]);
    rs_sums_add(&worker->references, region, 1);
    worker->found[worker->found_count++] = position;
}

HOT void scan_slots(rs_worker *worker, const rs_heap_map *map, encoding kind, const char *slots,
                    size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t position = 0;
        if (__builtin_expect(worker->found_count == RS_FOUND_REFERENCES, 0))
            mark_found(worker, RS_FOUND_REFERENCES - RUN);
        if (decode(worker, map, kind, slots, i, &position))
            find_target(worker, map, position);
    }
}

/* Sets *object to the object's fixed part: all of an instance, or an array's header. */
HOT rs_class *object_at(rs_worker *worker, bool careful, uint64_t position, const char **object,
                        uint64_t *bytes) {
    rs_mark *mark = worker->mark;
    *object = view(worker, careful, position, rs_heap_layout.smallest);
    if (!*object)
        return NULL;
    uint64_t word = rs_class_word(&rs_heap_layout, *object);
    rs_class *class = rs_classes_find(&mark->classes, word);
    /* A scan knows the classes that were loaded a moment ago: only a real object can have a newer one. */
    if (__builtin_expect(!class, 0) &&
        (careful || !atomic_load_explicit(&mark->doubtful, memory_order_relaxed)))
        class = rs_classes_learn(&mark->classes, word);
    if (!class || !(*object = view(worker, careful, position, class->shape.bytes)))
        return NULL;
    if (class->shape.form == RS_FORM_INSTANCE) {
        *bytes = (class->shape.bytes + rs_heap_layout.alignment - 1) & -(uint64_t)rs_heap_layout.alignment;
        return class;
    }
    *bytes = rs_object_bytes(&rs_heap_layout, &class->shape, *object);
    return *bytes >= class->shape.bytes && rs_heap_map_holds(&mark->map, position, *bytes) ? class : NULL;
}

rs_class *rs_worker_object_at(rs_worker *worker, uint64_t position, uint64_t *bytes) {
    const char *object = NULL;
    if (position >= worker->mark->map.span || position % rs_heap_layout.alignment)
        return NULL;
    return object_at(worker, worker->mark->cache, position, &object, bytes);
}

/* The slots that follow an object's fixed part, if they are few and in its bin; otherwise they go in slices.
 */
HOT void scan_tail(rs_worker *worker, const rs_heap_map *map, encoding kind, bool careful, uint64_t position,
                   uint64_t start, uint64_t count) {
    uint64_t size = kind == NARROW ? sizeof(uint32_t) : sizeof(uintptr_t);
    if (!count)
        return;
    bool small = count <= RS_SLICE_SLOTS && start + count * size <= rs_bin_end(map, position);
    const char *slots = small ? view(worker, careful, start, count * size) : NULL;
    if (slots) {
        scan_slots(worker, map, kind, slots, count);
        worker->steps += (uint32_t)count / 4;
    } else {
        worker->stats->arrays_split++;
        rs_split(worker, RS_PACKET_ELEMENTS, start, start + count * size, size);
    }
}

/* A concurrent collector frees a dead referent's region before it has cleared the reference. */
HOT void scan_referent(rs_worker *worker, const rs_heap_map *map, encoding kind, const char *object) {
    uint64_t position = 0;
    const char *slot = object + rs_heap_layout.referent_offset;
    if (decode(worker, map, kind, slot, 0, &position) && position < map->span &&
        rs_heap_map_holds(map, position, rs_heap_layout.smallest))
        scan_slots(worker, map, kind, slot, 1);
}

HOT void scan_special(rs_worker *worker, const rs_heap_map *map, encoding kind, bool careful,
                      uint64_t position, const char *object, const rs_shape *shape, uint64_t bytes) {
    const rs_layout *layout = &rs_heap_layout;
    uint64_t tail = position + shape->bytes;
    if (shape->form == RS_FORM_REFERENCE_ARRAY || shape->form == RS_FORM_MIRROR) {
        uint64_t count = rs_u32_at(object, shape->form == RS_FORM_MIRROR ? layout->mirror_statics_offset
                                                                         : layout->length_offset);
        if (shape->bytes + count * layout->reference_size <= bytes)
            scan_tail(worker, map, kind, careful, position, tail, count);
    } else if (shape->form == RS_FORM_KEEPS_REFERENT) {
        scan_referent(worker, map, kind, object);
    } else if (shape->form == RS_FORM_STACK_CHUNK) {
        rs_scan_chunk(worker, position, shape, bytes);
    }
}

/* No object could be read at a black position: the collector cut a survey's read short, or it is none. */
static void reject(rs_worker *worker, uint64_t position) {
    rs_mark *mark = worker->mark;
    rs_unmark(&mark->map, position);
    if (mark->cache && mark->cache->interrupted)
        rs_make_grey(worker, &mark->map, position);
    else
        rs_worker_invalid(worker);
}

HOT void scan_object(rs_worker *worker, const rs_heap_map *map, encoding kind, bool careful,
                     uint64_t position) {
    const char *object = NULL;
    uint64_t bytes = 0;
    rs_class *class = object_at(worker, careful, position, &object, &bytes);
    /* A survey's second look knows only the pair in which an object starts. */
    if (careful && !class && map->bit_shift == 3 && position % 16 == 0 && !worker->mark->cache->interrupted) {
        class = object_at(worker, careful, position + 8, &object, &bytes);
        position += class ? 8 : 0;
    }
    if (__builtin_expect(!class, 0)) {
        reject(worker, position);
        return;
    }
    rs_worker_enter(worker, position);
    worker->objects[class->id]++;
    if (__builtin_expect(position % RS_UNIT + bytes > RS_UNIT, 0))
        rs_count_large(worker, position, bytes, class->id);
    else
        rs_sums_add(&worker->bytes, class->id, bytes);
    const rs_field_run *runs = (const rs_field_run *)class->shape.runs;
    for (uint32_t i = 0; i < class->shape.run_count; i++)
        scan_slots(worker, map, kind, object + runs[i].offset, runs[i].count);
    if (class->shape.form != RS_FORM_INSTANCE && class->shape.form != RS_FORM_VALUE_ARRAY)
        scan_special(worker, map, kind, careful, position, object, &class->shape, bytes);
    else if (careful && worker->found_count && worker->found[worker->found_count - 1] == position)
        rs_recover_queue(worker, position, class);
}

/* Makes the grey objects of the card at a position black, and ready. */
HOT void claim_card(rs_worker *worker, const rs_heap_map *map, bool careful, uint64_t start) {
    uint64_t *marks = &map->marks[start >> map->bit_shift >> 6];
    for (uint64_t i = 0; i < RS_CARD_WORDS; i++) {
        uint64_t word = __atomic_load_n(&marks[i], __ATOMIC_SEQ_CST);
        uint64_t pairs = 0;
        do
            pairs = ((word ^ word >> 1) & RS_EVEN_BITS) * 3;
        while (pairs && !__atomic_compare_exchange_n(&marks[i], &word, word | pairs, true, __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED));
        for (uint64_t grey = word & pairs; grey; grey &= grey - 1)
            make_ready(worker, map, careful,
                       start + ((i * 64 + (uint64_t)__builtin_ctzl(grey)) << map->bit_shift));
    }
}

HOT void drain(rs_worker *worker, encoding kind, bool careful, const uint64_t *cards, size_t card_count) {
    const rs_heap_map map = worker->mark->map;
    size_t card = 0;
    size_t batch = 0;
    do {
        for (; card < card_count && worker->ready_tail - worker->ready_head < READY_AHEAD; card++) {
            if (card + CARDS_AHEAD < card_count)
                __builtin_prefetch(&map.marks[cards[card + CARDS_AHEAD] >> map.bit_shift >> 6], 1);
            claim_card(worker, &map, careful, cards[card]);
        }
        size_t earlier = worker->found_count;
        size_t ready = worker->ready_tail - worker->ready_head;
        batch = ready < BATCH ? ready : BATCH;
        for (size_t i = 0; i < batch; i++)
            scan_object(worker, &map, kind, careful, worker->ready[worker->ready_head++ % RS_READY_OBJECTS]);
        /* This batch's marks are still on their way, unless there is nothing else to do. */
        mark_found(worker, ready > batch && earlier < worker->found_count ? earlier : worker->found_count);
    } while ((worker->found_count || worker->ready_head != worker->ready_tail || card < card_count) &&
             rs_worker_step(worker, (uint32_t)batch + 1));
}

HOT void work(rs_worker *worker, encoding kind, bool careful, uint64_t packet) {
    rs_mark *mark = worker->mark;
    uint64_t position = rs_packet_position(packet);
    uint64_t slots = rs_packet_slots(packet);
    uint64_t cards[RS_MAX_BIN_CARDS];
    size_t card_count = 0;
    worker->bin = position >> mark->map.bin_shift;
    if (rs_packet_kind_of(packet) == RS_PACKET_BIN) {
        card_count = rs_take_cards(&mark->map, worker->bin, cards);
        if (careful)
            rs_cache_load(mark->cache, cards, card_count);
    } else if (rs_packet_kind_of(packet) == RS_PACKET_FRAMES) {
        rs_worker_enter(worker, position);
        rs_guess_frames(worker, position, slots);
    } else {
        const rs_heap_map map = mark->map;
        const char *elements = view(worker, careful, position, slots * rs_heap_layout.reference_size);
        rs_worker_enter(worker, position);
        if (elements)
            scan_slots(worker, &map, kind, elements, slots);
        else if (careful && mark->cache->interrupted)
            rs_worker_push(worker, packet);
    }
    drain(worker, kind, careful, cards, card_count);
    rs_worker_step(worker, (uint32_t)slots + BATCH);
}

static encoding heap_encoding(void) {
    if (rs_references_are_coloured())
        return COLOURED;
    return rs_heap_layout.reference_size == sizeof(uint32_t) ? NARROW : WIDE;
}

const char *rs_worker_view(rs_worker *worker, uint64_t position, uint64_t bytes) {
    return view(worker, worker->mark->cache, position, bytes);
}

void rs_worker_follow_slot(rs_worker *worker, const char *slot) {
    scan_slots(worker, &worker->mark->map, heap_encoding(), slot, 1);
}

void rs_worker_follow(rs_worker *worker, uint64_t position) {
    if (worker->found_count == RS_FOUND_REFERENCES)
        mark_found(worker, RS_FOUND_REFERENCES);
    find_target(worker, &worker->mark->map, position);
}

void rs_mark_packet(rs_worker *worker, uint64_t packet) {
    encoding kind = heap_encoding();
    if (worker->mark->cache) {
        rs_cache_renew(worker->mark->cache);
        work(worker, kind, true, packet);
    } else if (kind == NARROW) {
        work(worker, NARROW, false, packet);
    } else if (kind == WIDE) {
        work(worker, WIDE, false, packet);
    } else {
        work(worker, COLOURED, false, packet);
    }
}
