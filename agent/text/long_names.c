#include "text/long_names.h"

#include "snapshot/common.h"
#include "text/hash.h"

#include <stdio.h>
#include <string.h>

enum { MARK_BYTES = 2 * (sizeof RS_NAME_GAP - 1) + 8 };

rs_name_writer rs_name_start(char *name, size_t size) {
    return (rs_name_writer){.name = name, .size = size};
}

/* The first half of the buffer keeps the start of the name. The second slides along, and keeps the end. */
void rs_name_add(rs_name_writer *writer, const char *text, size_t length) {
    size_t room = writer->size - 1;
    size_t half = room / 2;
    writer->hash = rs_hash_bytes(writer->hash, text, length);
    for (size_t count; length; text += count, length -= count) {
        count = length < half ? length : half;
        if (writer->length + count > room) {
            size_t excess = writer->length + count - room;
            writer->length -= excess;
            memmove(writer->name + half, writer->name + half + excess, writer->length - half);
            writer->shortened = true;
        }
        memcpy(writer->name + writer->length, text, count);
        writer->length += count;
    }
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

const char *rs_name_end(rs_name_writer *writer) {
    char *name = writer->name;
    name[writer->length] = '\0';
    if (!writer->shortened)
        return name;
    size_t head = writer->length / 2 - MARK_BYTES / 2;
    size_t tail = head + MARK_BYTES;
    while (head && continues_character(name[head]))
        head--;
    while (continues_character(name[tail]))
        tail++;
    /* With both a letter and a digit it counts as a hash, which the name of a thread's pool leaves out. */
    char mark[MARK_BYTES + 1];
    (void)snprintf(mark, sizeof mark, RS_NAME_GAP "%c%06x%c" RS_NAME_GAP, 'a' + (char)(writer->hash >> 62),
                   (unsigned)(writer->hash & 0xFFFFFF), '0' + (char)(writer->hash >> 24 & 7));
    memcpy(name + head, mark, MARK_BYTES);
    memmove(name + head + MARK_BYTES, name + tail, writer->length + 1 - tail);
    return name;
}

const char *rs_name_copy_bytes(char *name, size_t size, const char *text, size_t length) {
    rs_name_writer writer = rs_name_start(name, size);
    rs_name_add(&writer, text, length);
    return rs_name_end(&writer);
}

const char *rs_name_copy(char *name, size_t size, const char *text) {
    return rs_name_copy_bytes(name, size, text, strlen(text));
}

const char *rs_name_join(char *name, size_t size, const char *const *texts) {
    rs_name_writer writer = rs_name_start(name, size);
    for (; *texts; texts++)
        rs_name_add(&writer, *texts, strlen(*texts));
    return rs_name_end(&writer);
}

void rs_name_add_utf16(rs_name_writer *writer, const uint16_t *units, size_t count) {
    static const uint8_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    char text[3 * RS_NAME_SIZE];
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t point = units[i];
        if ((point & 0xFC00) == 0xD800 && i + 1 < count && (units[i + 1] & 0xFC00) == 0xDC00)
            point = 0x10000 + ((point & 0x3FF) << 10 | (units[++i] & 0x3FFU));
        else if (point == 0 || (point & 0xF800) == 0xD800)
            point = 0xFFFD;
        unsigned tail = (unsigned)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
        text[length++] = (char)(lead[tail] | point >> (6 * tail));
        while (tail--)
            text[length++] = (char)(0x80 | (point >> (6 * tail) & 0x3F));
    }
    rs_name_add(writer, text, length);
}
