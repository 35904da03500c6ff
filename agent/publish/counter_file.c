#include "publish/counter_file.h"

#include "perfdata/format.h"
#include "publish/references.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

bool rs_counter_file_open(rs_counter_file *counters, const rs_live_file *file, const rs_heap *heap) {
    counters->file = file;
    counters->used = counters->size = 0;
    return rs_region_section_open(&counters->regions, heap, file->path);
}

void rs_counter_file_close(rs_counter_file *counters) {
    rs_image_free(&counters->regions.image);
    rs_table_section_free(&counters->tables);
}

/* Writes the sequence and the timestamp in one call, and keeps the image in step without dirtying it. */
static bool write_sequence(rs_counter_file *counters, uint64_t step, int64_t timestamp_ms) {
    rs_region_section *regions = &counters->regions;
    counters->sequence += step;
    memcpy(regions->image.bytes + regions->sequence, &counters->sequence, sizeof counters->sequence);
    memcpy(regions->image.bytes + regions->timestamp, &timestamp_ms, sizeof timestamp_ms);
    /* A system call orders no memory. These pair with the fences around a reader's copy. */
    atomic_thread_fence(memory_order_release);
    bool written =
        rs_write_at(counters->file->fd, regions->image.bytes + regions->sequence,
                    regions->timestamp + sizeof timestamp_ms - regions->sequence, regions->sequence);
    atomic_thread_fence(memory_order_release);
    return written;
}

static bool write_weights(rs_counter_file *counters, const rs_snapshot *snapshot) {
    counters->weights_start = counters->tables_start + counters->tables.image.size;
    size_t end = rs_references_write_weights(counters->file->fd, counters->weights_start, snapshot);
    if (!end)
        return false;
    if (end < counters->used)
        rs_live_discard(counters->file, end, counters->used - end);
    counters->used = end;
    counters->size = end > counters->size ? end : counters->size;
    rs_image *head = &counters->regions.image;
    rs_perf_prologue prologue =
        rs_perf_describe(end, head->entries + snapshot->heap.count + counters->tables.image.entries + 1);
    rs_image_set(head, 0, &prologue, sizeof prologue);
    rs_image_set_long(head, counters->regions.references_sequence, ++counters->references_sequence);
    rs_image_set_long(head, counters->regions.weights_offset, counters->weights_start);
    return true;
}

static bool write_changes(rs_counter_file *counters, const rs_snapshot *snapshot, bool new_matrix) {
    int fd = counters->file->fd;
    if (new_matrix) {
        counters->tables_start = rs_references_write_rows(fd, counters->regions.image.size, snapshot);
        if (!counters->tables_start)
            return false;
    }
    bool weights_moved = counters->weights_start != counters->tables_start + counters->tables.image.size;
    if ((new_matrix || weights_moved) && !write_weights(counters, snapshot))
        return false;
    return rs_image_flush(&counters->tables.image, fd, counters->tables_start) &&
           rs_image_flush(&counters->regions.image, fd, 0);
}

bool rs_counter_file_write(rs_counter_file *counters, const rs_snapshot *snapshot, const rs_run *run,
                           bool digested) {
    bool scanned = snapshot->scan.revision != counters->scan_revision;
    bool afresh =
        !counters->size || ((digested || scanned) && !rs_live_is_intact(counters->file, counters->size));
    bool has_matrix = snapshot->scan.references.row_start != NULL;
    bool new_matrix = afresh || (scanned && (has_matrix || counters->has_matrix));
    counters->scan_revision = snapshot->scan.revision;
    counters->has_matrix = has_matrix;

    rs_region_section_update(&counters->regions, snapshot);
    bool remembered = snapshot->history.revision != counters->history_revision;
    counters->history_revision = snapshot->history.revision;
    unsigned events =
        RS_REFRESHED | (scanned || remembered ? RS_SCANNED : 0U) | (digested ? RS_DIGESTED : 0U);
    bool tables_tell = rs_table_section_update(&counters->tables, snapshot, run, events);
    if (!counters->tables.image.size) {
        errno = ENOMEM;
        return false;
    }
    if (afresh) {
        counters->size = 0;
        rs_image_touch_all(&counters->regions.image);
        rs_image_touch_all(&counters->tables.image);
    }
    if (tables_tell || new_matrix || counters->regions.image.changed)
        counters->news++;
    else if (!counters->tables.image.changed)
        return write_sequence(counters, 2, snapshot->now_ms);

    /* A failed write left the sequence odd. */
    return write_sequence(counters, 1 + counters->sequence % 2, snapshot->now_ms) &&
           write_changes(counters, snapshot, new_matrix) && write_sequence(counters, 1, snapshot->now_ms);
}
