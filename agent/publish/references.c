#include "publish/references.h"

#include "perfdata/codec.h"
#include "perfdata/writer.h"
#include "publish/names.h"

#include <string.h>

#define WEIGHTS_COUNTER "regionscope.references.weights"

void rs_references_row(char *text, const rs_snapshot *snapshot, uint32_t to) {
    text[0] = '\0';
    if (!snapshot->scan.references.row_start)
        return;
    rs_matrix_clear(text, snapshot->heap.count);
    text[rs_matrix_length(snapshot->heap.count)] = '\0';
    for (rs_row row = rs_row_open(&snapshot->scan.references, to); rs_row_next(&row);)
        rs_matrix_set(text, row.from);
}

size_t rs_references_write_rows(int fd, size_t offset, const rs_snapshot *snapshot) {
    rs_stream stream = {.fd = fd, .offset = offset};
    size_t capacity = rs_matrix_length(snapshot->heap.count) + 1;
    for (uint32_t to = 0; to < snapshot->heap.count; to++) {
        rs_counter_name name = rs_region_counter(RS_REGIONS_PREFIX, to, "matrix");
        size_t size = rs_perf_entry_size(name.text, capacity);
        char *entry = memset(rs_stream_room(&stream, size), 0, size);
        rs_references_row(entry + rs_perf_put_header(entry, name.text, capacity), snapshot, to);
        stream.length += size;
    }
    return rs_stream_flush(&stream) ? stream.offset : 0;
}

size_t rs_references_write_weights(int fd, size_t offset, const rs_snapshot *snapshot) {
    size_t start = offset + rs_perf_header_size(WEIGHTS_COUNTER);
    rs_stream stream = {.fd = fd, .offset = start};
    for (uint32_t to = 0; to < snapshot->heap.count; to++)
        for (rs_row row = rs_row_open(&snapshot->scan.references, to); rs_row_next(&row);) {
            char *room = rs_stream_room(&stream, RS_WEIGHT_MAX_LENGTH);
            stream.length += rs_weight_encode(room, row.count);
        }

    /* The header comes last: only now is the length known. */
    size_t length = stream.offset + stream.length - start;
    size_t padding = offset + rs_perf_entry_size(WEIGHTS_COUNTER, length + 1) - (start + length);
    memset(rs_stream_room(&stream, padding), 0, padding);
    stream.length += padding;
    char header[2 * RS_PERF_NAME_SIZE];
    size_t header_size = rs_perf_put_header(header, WEIGHTS_COUNTER, length + 1);
    return rs_stream_flush(&stream) && rs_write_at(fd, header, header_size, offset) ? stream.offset : 0;
}
