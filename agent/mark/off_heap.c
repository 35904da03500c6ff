#include "mark/off_heap.h"

#include "mark/marks.h"
#include "os/mapped_files.h"

#include <stdlib.h>

/* A longer segment is a window on all memory, as bindings to native libraries make. */
#define LONGEST_SEGMENT (UINT64_C(1) << 40)

enum { LARGE_BUFFER = 1 << 20 };

uint64_t rs_role_weight(rs_role role) {
    static const uint32_t weights[RS_ROLES] = {[RS_ROLE_DEFLATER] = 256 << 10,
                                               [RS_ROLE_INFLATER] = 40 << 10,
                                               [RS_ROLE_LOADER] = 8 << 10,
                                               [RS_ROLE_THREAD] = 8 << 10};
    return weights[role];
}

/* A field that this JDK does not have, at offset 0, is null. */
static bool is_set(const rs_heap_description *heap, const char *object, uint32_t offset) {
    uint64_t reference = 0;
    memcpy(&reference, object + offset, heap->layout.reference_size);
    return offset && reference >> (heap->uncolour ? RS_COLOURED_NULL_BITS : 0);
}

static uint64_t word_at(const rs_object_view *object, uint32_t offset) {
    uint64_t word = 0;
    memcpy(&word, object->start + offset, sizeof word);
    return offset ? word : 0;
}

/* Returns its bytes, or 0 if it stands for no memory. */
static uint64_t note_segment(rs_mark *mark, uint64_t position, rs_segment segment) {
    rs_segments *segments = &mark->labels.segments;
    segment.position = position;
    segment.epoch = rs_epoch_of(mark, position);
    if (!segment.address || !segment.bytes || segment.bytes >= LONGEST_SEGMENT)
        return 0;
    if (mark->pass == RS_PASS_SETS && !segments->overflowed) {
        pthread_mutex_lock(&mark->labels.lock);
        if (rs_table_extend(&segments->table, segments->count))
            segments->list[segments->count++] = segment;
        else
            segments->overflowed = true;
        pthread_mutex_unlock(&mark->labels.lock);
    }
    return segment.bytes;
}

/* Returns its bytes. */
static uint64_t count_buffer(rs_worker *worker, uint64_t position, const rs_object_view *object,
                             uint32_t label, int sign) {
    rs_mark *mark = worker->mark;
    const uint16_t *offsets = mark->classes.infos[object->class->id].traits.offsets;
    if (!offsets[RS_BUFFER_CAPACITY] || is_set(mark->heap, object->start, offsets[RS_BUFFER_VIEWED]) ||
        is_set(mark->heap, object->start, offsets[RS_BUFFER_SEGMENT]))
        return 0;
    uint64_t bytes = rs_u32_at(object->start, offsets[RS_BUFFER_CAPACITY]);
    if (bytes >= LARGE_BUFFER && !is_set(mark->heap, object->start, offsets[RS_BUFFER_CLEANER])) {
        rs_segment range = {
            .address = word_at(object, offsets[RS_BUFFER_ADDRESS]), .bytes = bytes, .laid_over = true};
        return sign > 0 ? note_segment(mark, position, range) : 0;
    }
    uint32_t sum = is_set(mark->heap, object->start, offsets[RS_BUFFER_FILE]) ? RS_SUM_MAPPED : RS_SUM_NATIVE;
    if (mark->pass == RS_PASS_SETS)
        rs_mark_need(mark, rs_totals_adjust(&mark->counts->tallies, rs_zone_at(&mark->map, position),
                                            rs_worker_cell(worker, label, sum), sign * (int64_t)bytes, 0,
                                            worker->stats));
    return bytes;
}

void rs_count_off_heap(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label,
                       int sign) {
    rs_mark *mark = worker->mark;
    rs_role role = object->class->role;
    const uint16_t *offsets = mark->classes.infos[object->class->id].traits.offsets;
    uint64_t bytes = rs_role_weight(role);
    if (role == RS_ROLE_BUFFER)
        bytes = count_buffer(worker, position, object, label, sign);
    else if ((role == RS_ROLE_SEGMENT || role == RS_ROLE_MAPPED_SEGMENT) && sign > 0)
        bytes = note_segment(mark, position,
                             (rs_segment){.address = word_at(object, offsets[RS_SEGMENT_ADDRESS]),
                                          .bytes = word_at(object, offsets[RS_SEGMENT_BYTES]),
                                          .mapped = role == RS_ROLE_MAPPED_SEGMENT});
    if (mark->pass == RS_PASS_PATHS)
        worker->paths[label].native_bytes += bytes;
}

typedef struct cursor {
    rs_segment *next, *end;
} cursor;

static void mark_mapped(uintptr_t start, uintptr_t end, void *argument) {
    for (cursor *at = argument; at->next < at->end && at->next->address < end; at->next++)
        at->next->mapped |= at->next->address >= start;
}

/* Whether it is known of each segment if it maps a file. They are in the order of their addresses. */
static bool find_mapped(const rs_segments *segments) {
    for (uint32_t i = 0; i < segments->count; i++) {
        if (segments->list[i].laid_over)
            return rs_visit_mapped_files(mark_mapped,
                                         &(cursor){segments->list, segments->list + segments->count});
    }
    return true;
}

static int by_address(const void *item, const void *other) {
    uint64_t first = ((const rs_segment *)item)->address;
    uint64_t second = ((const rs_segment *)other)->address;
    return (first > second) - (first < second);
}

/* Any view keeps the whole of its memory, so a run counts for the fields that lead to every view of it. */
uint32_t rs_sum_segments(const rs_mark *mark, rs_off_heap *sums) {
    const rs_segments *segments = &mark->labels.segments;
    uint32_t count = 0;
    uint64_t end = 0;
    qsort(segments->list, segments->count, sizeof *segments->list, by_address);
    bool known = find_mapped(segments);
    for (const rs_segment *segment = segments->list; segment < segments->list + segments->count; segment++) {
        if ((segment->laid_over && !known) || !rs_stayed(mark, segment->position, segment->epoch) ||
            mark->heap->segment_is_void(mark->map.base + segment->position, segment->epoch))
            continue;
        uint32_t label = rs_label_of(mark, segment->position);
        if (segment->address >= end) {
            sums[count++] = (rs_off_heap){.label = label};
            end = segment->address;
        }
        rs_off_heap *sum = &sums[count - 1];
        uint64_t more = segment->address + segment->bytes > end ? segment->address + segment->bytes - end : 0;
        sum->label = rs_worker_meet(mark->workers, sum->label, label);
        *(segment->mapped ? &sum->mapped_bytes : &sum->native_bytes) += more;
        end += more;
    }
    return count;
}
