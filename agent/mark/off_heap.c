#include "mark/off_heap.h"

#include "mark/marks.h"

#include <stdlib.h>

/* A longer segment is a window on all memory, as bindings to native libraries make. */
#define LONGEST_SEGMENT (UINT64_C(1) << 40)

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

static uint64_t note_segment(rs_mark *mark, uint64_t position, const rs_object_view *object,
                             const uint16_t *offsets) {
    rs_segments *segments = &mark->labels.segments;
    rs_segment segment = {.position = position,
                          .epoch = rs_epoch_of(mark, position),
                          .mapped = object->class->role == RS_ROLE_MAPPED_SEGMENT};
    memcpy(&segment.address, object->start + offsets[RS_SEGMENT_ADDRESS], sizeof segment.address);
    memcpy(&segment.bytes, object->start + offsets[RS_SEGMENT_BYTES], sizeof segment.bytes);
    if (!offsets[RS_SEGMENT_ADDRESS] || !offsets[RS_SEGMENT_BYTES] || !segment.address || !segment.bytes ||
        segment.bytes >= LONGEST_SEGMENT)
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

void rs_count_off_heap(rs_worker *worker, uint64_t position, const rs_object_view *object, uint32_t label,
                       int sign) {
    rs_mark *mark = worker->mark;
    rs_role role = object->class->role;
    const uint16_t *offsets = mark->classes.infos[object->class->id].traits.offsets;
    uint64_t bytes = 0;
    if (role == RS_ROLE_BUFFER && offsets[RS_BUFFER_CAPACITY] &&
        !is_set(mark->heap, object->start, offsets[RS_BUFFER_VIEWED]) &&
        !is_set(mark->heap, object->start, offsets[RS_BUFFER_SEGMENT]))
        bytes = rs_u32_at(object->start, offsets[RS_BUFFER_CAPACITY]);
    else if ((role == RS_ROLE_SEGMENT || role == RS_ROLE_MAPPED_SEGMENT) && sign > 0)
        bytes = note_segment(mark, position, object, offsets);
    if (mark->pass == RS_PASS_PATHS) {
        worker->paths[label].native_bytes += bytes + rs_role_weight(role);
    } else if (role == RS_ROLE_BUFFER && bytes) {
        uint32_t sum =
            is_set(mark->heap, object->start, offsets[RS_BUFFER_FILE]) ? RS_SUM_MAPPED : RS_SUM_NATIVE;
        rs_mark_need(mark, rs_totals_adjust(&mark->counts->tallies, rs_zone_at(&mark->map, position),
                                            rs_worker_cell(worker, label, sum), sign * (int64_t)bytes, 0,
                                            worker->stats));
    }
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
    for (const rs_segment *segment = segments->list; segment < segments->list + segments->count; segment++) {
        if (!rs_stayed(mark, segment->position, segment->epoch) ||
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
