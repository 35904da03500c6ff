#include "perfdata/writer.h"

#include "perfdata/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PAGE ((size_t)4096)

bool rs_write_at(int fd, const void *bytes, size_t count, size_t offset) {
    for (size_t done = 0; done < count;) {
        ssize_t written = pwrite(fd, (const char *)bytes + done, count - done, (off_t)(offset + done));
        if (written == 0)
            errno = ENOSPC;
        if (written > 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static size_t pages_in(size_t bytes) {
    return (bytes + PAGE - 1) / PAGE;
}

static void touch(rs_image *image, size_t offset, size_t count) {
    for (size_t page = offset / PAGE; page < pages_in(offset + count); page++)
        image->dirty[page] = true;
    image->changed = true;
}

static bool grow(rs_image *image, size_t needed) {
    size_t pages = pages_in(needed + needed / 2);
    char *bytes = realloc(image->bytes, pages * PAGE);
    if (!bytes)
        return false;
    image->bytes = bytes;
    bool *dirty = realloc(image->dirty, pages * sizeof *dirty);
    if (!dirty)
        return false;
    image->dirty = dirty;
    image->capacity = pages * PAGE;
    return true;
}

size_t rs_image_extend(rs_image *image, size_t count) {
    size_t offset = image->size;
    if (image->failed || (offset + count > image->capacity && !grow(image, offset + count))) {
        image->failed = true;
        return 0;
    }
    memset(image->bytes + offset, 0, count);
    image->size += count;
    touch(image, offset, count);
    return offset;
}

size_t rs_image_add(rs_image *image, const char *name, size_t capacity) {
    size_t offset = rs_image_extend(image, rs_perf_entry_size(name, capacity));
    if (image->failed)
        return 0;
    image->entries++;
    return offset + rs_perf_put_header(image->bytes + offset, name, capacity);
}

void rs_image_set(rs_image *image, size_t offset, const void *bytes, size_t count) {
    if (memcmp(image->bytes + offset, bytes, count) != 0) {
        memcpy(image->bytes + offset, bytes, count);
        touch(image, offset, count);
    }
}

void rs_image_set_long(rs_image *image, size_t offset, uint64_t value) {
    rs_image_set(image, offset, &value, sizeof value);
}

void rs_image_touch_all(rs_image *image) {
    touch(image, 0, image->size);
}

bool rs_image_flush(rs_image *image, int fd, size_t base) {
    size_t pages = image->changed ? pages_in(image->size) : 0;
    for (size_t page = 0; page < pages; page++) {
        size_t start = page * PAGE;
        for (; page < pages && image->dirty[page]; page++)
            image->dirty[page] = false;
        size_t end = page < pages ? page * PAGE : image->size;
        if (!rs_write_at(fd, image->bytes + start, end - start, base + start)) {
            touch(image, start, end - start);
            return false;
        }
    }
    image->changed = false;
    return true;
}

void rs_image_free(rs_image *image) {
    free(image->bytes);
    free(image->dirty);
    *image = (rs_image){0};
}

char *rs_stream_room(rs_stream *stream, size_t count) {
    if (stream->length + count > sizeof stream->buffer)
        (void)rs_stream_flush(stream);
    return stream->buffer + stream->length;
}

bool rs_stream_flush(rs_stream *stream) {
    if (!stream->error && !rs_write_at(stream->fd, stream->buffer, stream->length, stream->offset))
        stream->error = errno;
    stream->offset += stream->length;
    stream->length = 0;
    errno = stream->error;
    return !stream->error;
}
