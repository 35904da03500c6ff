/* Two ways to write entries to a file. Neither maps it: a full or truncated file gives an error here, where
 * a mapping would give the process a SIGBUS. Functions that return false leave the cause in errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool rs_write_at(int fd, const void *bytes, size_t count, size_t offset);

/* A run of entries kept in memory, of which only the pages that changed are written. Start with a zeroed one.
 */
typedef struct rs_image {
    char *bytes;
    bool *dirty; /* for each page */
    size_t size, capacity;
    uint32_t entries;
    bool changed; /* some page is dirty */
    bool failed;  /* out of memory while adding: free the image, and use none of its offsets */
} rs_image;

/* These return the offset of the new room, or of the new entry's value. Both start as zeros. */
size_t rs_image_extend(rs_image *image, size_t count);
size_t rs_image_add(rs_image *image, const char *name, size_t capacity);

void rs_image_set(rs_image *image, size_t offset, const void *bytes, size_t count);
void rs_image_set_long(rs_image *image, size_t offset, uint64_t value);
void rs_image_touch_all(rs_image *image);
/* The image's first byte belongs at base in the file. */
bool rs_image_flush(rs_image *image, int fd, size_t base);
void rs_image_free(rs_image *image);

/* Buffered output for entries too large to keep in memory. */
#define RS_STREAM_SIZE 32768

typedef struct rs_stream {
    int fd;
    size_t offset; /* in the file, of the buffer's first byte */
    size_t length;
    int error;
    char buffer[RS_STREAM_SIZE];
} rs_stream;

/* Room for up to RS_STREAM_SIZE bytes. Add those that were used to the stream's length. */
char *rs_stream_room(rs_stream *stream, size_t count);
/* False if this or any earlier write failed. */
bool rs_stream_flush(rs_stream *stream);
