/* The marker's loop. Nearly all its time is waiting for memory, so it runs as a pipeline: objects are fetched
 * while earlier ones are scanned, and the marks of their references while later ones are. */
#include "hotspot/colours.h"
#include "hotspot/roots.h"
#include "scan/mark.h"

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
    if (!rs_terrain_holds(&mark->terrain, position, bytes))
        return NULL;
    return careful ? rs_cache_view(mark->cache, position, bytes)
                   : (const char *)(mark->terrain.base + position);
}

static void note_invalid(rs_worker *worker) {
    if (!atomic_load_explicit(&worker->mark->doubtful, memory_order_relaxed))
        rs_mark_end(worker->mark, RS_MARK_INVALID);
}

HOT void add_to(rs_sums *sums, uint32_t key, uint64_t amount) {
    sums->keys[sums->count] = key;
    sums->count += !sums->sums[key];
    sums->sums[key] += amount;
}

HOT void enter_region(rs_worker *worker, uint64_t position) {
    const rs_terrain *terrain = &worker->mark->terrain;
    uint32_t region = terrain->regions[position >> terrain->bin_shift];
    if (region != worker->region) {
        rs_worker_flush(worker);
        worker->region = region;
    }
}

/* The mark is set before the card is read, and a card is cleaned before its marks are read, all in one
 * order: so whoever skips a dirty card leaves the mark to a worker that is yet to look. Likewise for bins. */
HOT void dirty_card(rs_worker *worker, rs_terrain *terrain, uint64_t position) {
    uint8_t *card = &terrain->cards[position >> terrain->bit_shift >> RS_CARD_SHIFT];
    if (!__atomic_load_n(card, __ATOMIC_SEQ_CST)) {
        __atomic_store_n(card, 1, __ATOMIC_SEQ_CST);
        rs_worker_queue_bin(worker, position >> terrain->bin_shift);
    }
}

HOT void make_grey(rs_worker *worker, rs_terrain *terrain, uint64_t position) {
    uint64_t bit = position >> terrain->bit_shift;
    __atomic_fetch_or(&terrain->marks[bit / 64], UINT64_C(1) << bit % 64, __ATOMIC_SEQ_CST);
    dirty_card(worker, terrain, position);
}

HOT uint64_t pair_at(const rs_terrain *terrain, uint64_t position) {
    uint64_t bit = position >> terrain->bit_shift;
    return __atomic_load_n(&terrain->marks[bit / 64], __ATOMIC_RELAXED) >> (bit & 62) & 3;
}

/* Whoever makes an object black scans it. */
HOT bool make_black(rs_terrain *terrain, uint64_t position) {
    uint64_t bit = position >> terrain->bit_shift;
    uint64_t pair = UINT64_C(3) << (bit & 62);
    return (__atomic_fetch_or(&terrain->marks[bit / 64], pair, __ATOMIC_RELAXED) & pair) != pair;
}

static void unmark(rs_terrain *terrain, uint64_t position) {
    uint64_t bit = position >> terrain->bit_shift;
    __atomic_fetch_and(&terrain->marks[bit / 64], ~(UINT64_C(3) << (bit & 62)), __ATOMIC_RELAXED);
}

HOT void make_ready(rs_worker *worker, const rs_terrain *terrain, bool careful, uint64_t position) {
    if (!careful) {
        __builtin_prefetch((const char *)(terrain->base + position));
        __builtin_prefetch((const char *)(terrain->base + position + 24));
    }
    worker->ready[worker->ready_tail++ % RS_READY_OBJECTS] = position;
}

/* Marks the targets of the first references found. */
static void mark_found(rs_worker *worker, size_t count) {
    rs_mark *mark = worker->mark;
    rs_terrain terrain = mark->terrain;
    uint64_t *found = worker->found;
    size_t fresh = 0;
    /* Without a branch, which no predictor would get right. */
    for (size_t i = 0; i < count; i++) {
        found[fresh] = found[i];
        fresh += !pair_at(&terrain, found[i]);
    }
    if (mark->worker_count > 1) {
        for (size_t i = 0; i < fresh; i++)
            __builtin_prefetch(&terrain.marks[found[i] >> terrain.bit_shift >> 6], 1);
    }
    size_t ready = worker->ready_tail - worker->ready_head;
    bool follow =
        ready + fresh <= FEW_OBJECTS && rs_queue_length(&mark->queues.own[worker->index]) < FEW_PACKETS;
    size_t room = ready < RS_READY_OBJECTS / 2 ? RS_READY_OBJECTS / 2 - ready : 0;
    for (size_t i = 0; i < fresh; i++) {
        if (!room || (!follow && found[i] >> terrain.bin_shift != worker->bin)) {
            make_grey(worker, &terrain, found[i]);
        } else if (make_black(&terrain, found[i])) {
            make_ready(worker, &terrain, mark->cache, found[i]);
            room--;
        }
    }
    worker->found_count -= count;
    memmove(found, found + count, worker->found_count * sizeof *found);
}

/* False for null. An invalid reference gives a position past the span. */
HOT bool decode(const rs_terrain *terrain, encoding kind, bool careful, const char *slots, size_t index,
                uint64_t *position) {
    if (kind == NARROW) {
        uint64_t narrow = rs_u32_at(slots + index * sizeof(uint32_t), 0);
        *position = rs_heap_layout.narrow_base + (narrow << rs_heap_layout.narrow_shift) - terrain->base;
        return narrow != 0;
    }
    uintptr_t reference = 0;
    memcpy(&reference, slots + index * sizeof reference, sizeof reference);
    if (kind == COLOURED ? !(reference >> COLOURED_NULL_BITS) : !reference)
        return false;
    *position = (kind == COLOURED ? rs_coloured_address(reference, careful) : reference) - terrain->base;
    return true;
}

HOT void find_target(rs_worker *worker, const rs_terrain *terrain, uint64_t position) {
    uint32_t region = position < terrain->span ? terrain->regions[position >> terrain->bin_shift] : 0;
    if (__builtin_expect(!region || position % sizeof(uint64_t), 0)) {
        note_invalid(worker);
        return;
    }
    __builtin_prefetch(&terrain->marks[position >> terrain->bit_shift >> 6]);
    add_to(&worker->references, region, 1);
    worker->found[worker->found_count++] = position;
}

HOT void scan_slots(rs_worker *worker, const rs_terrain *terrain, encoding kind, bool careful,
                    const char *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t position = 0;
        if (__builtin_expect(worker->found_count == RS_FOUND_REFERENCES, 0))
            mark_found(worker, RS_FOUND_REFERENCES - RUN);
        if (decode(terrain, kind, careful, slots, i, &position))
            find_target(worker, terrain, position);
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
    return *bytes >= class->shape.bytes && rs_terrain_holds(&mark->terrain, position, *bytes) ? class : NULL;
}

rs_class *rs_worker_object_at(rs_worker *worker, uint64_t position, uint64_t *bytes) {
    const char *object = NULL;
    if (position >= worker->mark->terrain.span || position % rs_heap_layout.alignment)
        return NULL;
    return object_at(worker, worker->mark->cache, position, &object, bytes);
}

static uint64_t bin_end(const rs_terrain *terrain, uint64_t position) {
    return ((position >> terrain->bin_shift) + 1) << terrain->bin_shift;
}

static void split(rs_worker *worker, rs_packet_kind kind, uint64_t start, uint64_t end, uint64_t slot_size) {
    rs_mark *mark = worker->mark;
    bool later = kind == RS_PACKET_FRAMES && !atomic_load_explicit(&mark->doubtful, memory_order_relaxed);
    while (start < end) {
        uint64_t stop = start + RS_SLICE_SLOTS * slot_size < end ? start + RS_SLICE_SLOTS * slot_size : end;
        stop = stop < bin_end(&mark->terrain, start) ? stop : bin_end(&mark->terrain, start);
        uint64_t packet = rs_packet(kind, start, (stop - start) / slot_size);
        if (!later)
            rs_worker_push(worker, packet);
        else if (!rs_pile_add(&mark->frames, packet))
            rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
        start = stop;
    }
}

/* Each region gets its part of an object that leaves its bin, or may have a region to itself. */
static void count_large(rs_worker *worker, uint64_t position, uint64_t bytes, uint32_t id) {
    rs_terrain *terrain = &worker->mark->terrain;
    rs_bin *bin = &terrain->bins[position >> terrain->bin_shift];
    if (bin->humongous_start && position >> terrain->bin_shift << terrain->bin_shift == position) {
        bin->class_id = id;
        bin->object_bytes = bytes;
    }
    for (uint64_t at = position; at < position + bytes; at = bin_end(terrain, at)) {
        enter_region(worker, at);
        add_to(&worker->bytes, id,
               (bin_end(terrain, at) < position + bytes ? bin_end(terrain, at) : position + bytes) - at);
    }
    enter_region(worker, position);
}

/* The slots that follow an object's fixed part, if they are few and in its bin; otherwise they go in slices.
 */
HOT void scan_tail(rs_worker *worker, const rs_terrain *terrain, encoding kind, bool careful,
                   uint64_t position, uint64_t start, uint64_t count) {
    uint64_t size = kind == NARROW ? sizeof(uint32_t) : sizeof(uintptr_t);
    if (!count)
        return;
    bool small = count <= RS_SLICE_SLOTS && start + count * size <= bin_end(terrain, position);
    const char *slots = small ? view(worker, careful, start, count * size) : NULL;
    if (slots) {
        scan_slots(worker, terrain, kind, careful, slots, count);
        worker->steps += (uint32_t)count / 4;
    } else {
        worker->stats->arrays_split++;
        split(worker, RS_PACKET_ELEMENTS, start, start + count * size, size);
    }
}

/* A concurrent collector frees a dead referent's region before it has cleared the reference. */
HOT void scan_referent(rs_worker *worker, const rs_terrain *terrain, encoding kind, bool careful,
                       const char *object) {
    uint64_t position = 0;
    const char *slot = object + rs_heap_layout.referent_offset;
    if (decode(terrain, kind, careful, slot, 0, &position) && position < terrain->span &&
        rs_terrain_holds(terrain, position, rs_heap_layout.smallest))
        scan_slots(worker, terrain, kind, careful, slot, 1);
}

HOT void scan_special(rs_worker *worker, const rs_terrain *terrain, encoding kind, bool careful,
                      uint64_t position, const char *object, const rs_shape *shape, uint64_t bytes) {
    const rs_layout *layout = &rs_heap_layout;
    uint64_t tail = position + shape->bytes;
    if (shape->form == RS_FORM_REFERENCE_ARRAY || shape->form == RS_FORM_MIRROR) {
        uint64_t count = rs_u32_at(object, shape->form == RS_FORM_MIRROR ? layout->mirror_statics_offset
                                                                         : layout->length_offset);
        if (shape->bytes + count * layout->reference_size <= bytes)
            scan_tail(worker, terrain, kind, careful, position, tail, count);
    } else if (shape->form == RS_FORM_KEEPS_REFERENT) {
        scan_referent(worker, terrain, kind, careful, object);
    } else if (shape->form == RS_FORM_STACK_CHUNK) {
        split(worker, RS_PACKET_FRAMES, tail + rs_u32_at(object, layout->chunk_sp_offset) * sizeof(uintptr_t),
              tail + rs_u32_at(object, layout->chunk_words_offset) * sizeof(uintptr_t), sizeof(uintptr_t));
    }
}

/* No object could be read at a black position: the collector cut a survey's read short, or it is none. */
static void reject(rs_worker *worker, uint64_t position) {
    rs_mark *mark = worker->mark;
    unmark(&mark->terrain, position);
    if (mark->cache && mark->cache->interrupted)
        make_grey(worker, &mark->terrain, position);
    else
        note_invalid(worker);
}

HOT void scan_object(rs_worker *worker, const rs_terrain *terrain, encoding kind, bool careful,
                     uint64_t position) {
    const char *object = NULL;
    uint64_t bytes = 0;
    rs_class *class = object_at(worker, careful, position, &object, &bytes);
    /* A survey's second look knows only the pair in which an object starts. */
    if (careful && !class && terrain->bit_shift == 3 && position % 16 == 0 &&
        !worker->mark->cache->interrupted) {
        class = object_at(worker, careful, position + 8, &object, &bytes);
        position += class ? 8 : 0;
    }
    if (__builtin_expect(!class, 0)) {
        reject(worker, position);
        return;
    }
    enter_region(worker, position);
    worker->objects[class->id]++;
    if (__builtin_expect(position % RS_UNIT + bytes > RS_UNIT, 0))
        count_large(worker, position, bytes, class->id);
    else
        add_to(&worker->bytes, class->id, bytes);
    const rs_field_run *runs = (const rs_field_run *)class->shape.runs;
    for (uint32_t i = 0; i < class->shape.run_count; i++)
        scan_slots(worker, terrain, kind, careful, object + runs[i].offset, runs[i].count);
    if (class->shape.form != RS_FORM_INSTANCE && class->shape.form != RS_FORM_VALUE_ARRAY)
        scan_special(worker, terrain, kind, careful, position, object, &class->shape, bytes);
    else if (careful && worker->found_count && worker->found[worker->found_count - 1] == position)
        rs_rescue_queue(worker, position, class);
}

/* Makes the grey objects of the card at a position black, and ready. */
HOT void claim_card(rs_worker *worker, const rs_terrain *terrain, bool careful, uint64_t start) {
    uint64_t *marks = &terrain->marks[start >> terrain->bit_shift >> 6];
    for (uint64_t i = 0; i < RS_CARD_WORDS; i++) {
        uint64_t word = __atomic_load_n(&marks[i], __ATOMIC_SEQ_CST);
        uint64_t pairs = 0;
        do
            pairs = ((word ^ word >> 1) & RS_EVEN_BITS) * 3;
        while (pairs && !__atomic_compare_exchange_n(&marks[i], &word, word | pairs, true, __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED));
        for (uint64_t grey = word & pairs; grey; grey &= grey - 1)
            make_ready(worker, terrain, careful,
                       start + ((i * 64 + (uint64_t)__builtin_ctzl(grey)) << terrain->bit_shift));
    }
}

/* Cleans a bin's dirty cards, and lists their positions. */
static size_t take_cards(rs_terrain *terrain, size_t bin, uint64_t *positions) {
    size_t count = 0;
    size_t first = bin * rs_bin_cards(terrain);
    __atomic_store_n(&terrain->bins[bin].queued, false, __ATOMIC_SEQ_CST);
    for (size_t card = first; card < first + rs_bin_cards(terrain); card += sizeof(uint64_t)) {
        uint64_t *eight = (uint64_t *)&terrain->cards[card];
        uint64_t dirty =
            __atomic_load_n(eight, __ATOMIC_SEQ_CST) ? __atomic_exchange_n(eight, 0, __ATOMIC_SEQ_CST) : 0;
        for (; dirty; dirty &= dirty - 1)
            positions[count++] = (card + (size_t)__builtin_ctzl(dirty) / 8)
                                 << RS_CARD_SHIFT << terrain->bit_shift;
    }
    return count;
}

HOT void drain(rs_worker *worker, encoding kind, bool careful, const uint64_t *cards, size_t card_count) {
    const rs_terrain terrain = worker->mark->terrain;
    size_t card = 0;
    size_t batch = 0;
    do {
        for (; card < card_count && worker->ready_tail - worker->ready_head < READY_AHEAD; card++) {
            if (card + CARDS_AHEAD < card_count)
                __builtin_prefetch(&terrain.marks[cards[card + CARDS_AHEAD] >> terrain.bit_shift >> 6], 1);
            claim_card(worker, &terrain, careful, cards[card]);
        }
        size_t earlier = worker->found_count;
        size_t ready = worker->ready_tail - worker->ready_head;
        batch = ready < BATCH ? ready : BATCH;
        for (size_t i = 0; i < batch; i++)
            scan_object(worker, &terrain, kind, careful,
                        worker->ready[worker->ready_head++ % RS_READY_OBJECTS]);
        /* This batch's marks are still on their way, unless there is nothing else to do. */
        mark_found(worker, ready > batch && earlier < worker->found_count ? earlier : worker->found_count);
    } while ((worker->found_count || worker->ready_head != worker->ready_tail || card < card_count) &&
             rs_worker_step(worker, (uint32_t)batch + 1));
}

static bool find_in_frame(uintptr_t address, void *argument) {
    rs_worker *worker = argument;
    uint64_t position = address - worker->mark->terrain.base;
    uint64_t bytes = 0;
    if (worker->found_count == RS_FOUND_REFERENCES)
        mark_found(worker, RS_FOUND_REFERENCES);
    if (rs_worker_object_at(worker, position, &bytes))
        find_target(worker, &worker->mark->terrain, position);
    return true;
}

static void scan_frames(rs_worker *worker, uint64_t position, uint64_t words) {
    bool careful = worker->mark->cache;
    /* Checking a candidate moves the cache, so each piece is copied out of it. */
    for (uintptr_t piece[RUN]; words;) {
        size_t count = words < RUN ? words : RUN;
        const char *frames = view(worker, careful, position, count * sizeof *piece);
        if (!frames)
            return;
        memcpy(piece, frames, count * sizeof *piece);
        for (size_t i = 0; i < count; i++)
            rs_visit_stack_word(piece[i], careful, find_in_frame, worker);
        position += count * sizeof *piece;
        words -= count;
    }
}

HOT void work(rs_worker *worker, encoding kind, bool careful, uint64_t packet) {
    rs_mark *mark = worker->mark;
    uint64_t position = rs_packet_position(packet);
    uint64_t slots = rs_packet_slots(packet);
    uint64_t cards[RS_MAX_BIN_CARDS];
    size_t card_count = 0;
    worker->bin = position >> mark->terrain.bin_shift;
    if (rs_packet_kind_of(packet) == RS_PACKET_BIN) {
        card_count = take_cards(&mark->terrain, worker->bin, cards);
        if (careful)
            rs_cache_load(mark->cache, cards, card_count);
    } else if (rs_packet_kind_of(packet) == RS_PACKET_FRAMES) {
        enter_region(worker, position);
        scan_frames(worker, position, slots);
    } else {
        const rs_terrain terrain = mark->terrain;
        const char *elements = view(worker, careful, position, slots * rs_heap_layout.reference_size);
        enter_region(worker, position);
        if (elements)
            scan_slots(worker, &terrain, kind, careful, elements, slots);
        else if (careful && mark->cache->interrupted)
            rs_worker_push(worker, packet);
    }
    drain(worker, kind, careful, cards, card_count);
    rs_worker_step(worker, (uint32_t)slots + BATCH);
}

void rs_mark_packet(rs_worker *worker, uint64_t packet) {
    encoding kind = rs_heap_layout.reference_size == sizeof(uint32_t) ? NARROW : WIDE;
    kind = rs_references_are_coloured() ? COLOURED : kind;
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

bool rs_mark_root(uintptr_t address, void *argument) {
    rs_worker *worker = argument;
    rs_terrain *terrain = &worker->mark->terrain;
    uint64_t position = address - terrain->base;
    if (position >= terrain->span || position % sizeof(uint64_t))
        note_invalid(worker);
    else if (!pair_at(terrain, position))
        make_grey(worker, terrain, position);
    return rs_worker_step(worker, 4);
}

bool rs_mark_candidate(uintptr_t address, void *argument) {
    rs_worker *worker = argument;
    const rs_terrain *terrain = &worker->mark->terrain;
    uint64_t position = address - terrain->base;
    uint64_t bytes = 0;
    bool fresh = position < terrain->span && terrain->regions[position >> terrain->bin_shift] &&
                 !pair_at(terrain, position);
    return fresh && rs_worker_object_at(worker, position, &bytes) ? rs_mark_root(address, worker)
                                                                  : rs_worker_step(worker, 4);
}
