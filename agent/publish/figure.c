#include "publish/figure.h"

#include "os/clock.h"

#include <string.h>

static const char *address_of(const rs_cursor *at, rs_member member) {
    const void *bases[] = {[RS_IN_ROW] = at->row, [RS_IN_SNAPSHOT] = at->snapshot, [RS_IN_RUN] = at->run};
    return (const char *)bases[member.base] + member.offset;
}

/* Both processors put the low byte first. */
static int64_t whole_at(const char *address, rs_member member) {
    uint64_t bits = 0;
    memcpy(&bits, address, member.size);
    bool negative = member.storage == RS_AS_SIGNED && bits >> (8 * member.size - 1);
    return negative ? RS_UNKNOWN : (int64_t)bits;
}

static bool is_zero(const rs_cursor *at, rs_member member) {
    const char *address = address_of(at, member);
    uint32_t size = member.storage == RS_AS_CHARS ? 1 : member.size;
    while (size && !address[size - 1])
        size--;
    return !size;
}

static void write_text(rs_json *json, const char *key, const rs_figure *figure, const char *text) {
    rs_json_string(json, key, figure->or_null && text && !text[0] ? NULL : text);
}

static void write_whole(rs_json *json, const char *key, const rs_figure *figure, int64_t value) {
    if (value < 0)
        rs_json_null(json, key);
    else if (figure->words)
        write_text(json, key, figure, value < figure->word_count ? figure->words[value] : NULL);
    else if (figure->unit == RS_QUALITY)
        rs_json_string(json, key, rs_quality_name((rs_quality)value));
    else if (figure->unit == RS_DURATION)
        rs_json_ms(json, key, (uint64_t)value);
    else
        rs_json_uint(json, key, (uint64_t)value / (figure->unit == RS_WHOLE_DURATION ? RS_MS : 1));
}

static void write_stored(const rs_cursor *at, const char *key, const rs_figure *figure, const char *address,
                         uint32_t index) {
    rs_member member = figure->source.value;
    if (figure->source.parts) {
        rs_figure_write_row(at, key, figure->source.parts, address, index);
    } else if (member.storage == RS_AS_CHARS) {
        write_text(at->json, key, figure, address);
    } else if (member.storage == RS_AS_STRING) {
        write_text(at->json, key, figure, *(const char *const *)address);
    } else if (member.storage == RS_AS_DOUBLE) {
        rs_json_real(at->json, key, *(const double *)address);
    } else if (figure->unit == RS_BOOLEAN) {
        rs_json_bool(at->json, key, whole_at(address, member));
    } else {
        int64_t value = whole_at(address, member);
        bool blank = !value && figure->or_null && member.storage == RS_AS_UNSIGNED && !figure->words;
        write_whole(at->json, key, figure, blank ? RS_UNKNOWN : value);
    }
}

static void write_list(const rs_cursor *at, const char *key, const rs_figure *figure) {
    const rs_source *source = &figure->source;
    const char *address = address_of(at, source->value);
    rs_cursor element = *at;
    element.row = source->indirect ? *(const char *const *)address : address;
    int64_t count =
        source->form == RS_COUNTED ? whole_at(address_of(at, source->count), source->count) : source->most;
    rs_json_array(at->json, key);
    for (uint32_t i = 0; i < count && (source->form == RS_COUNTED || !is_zero(&element, source->count));
         i++) {
        write_stored(at, NULL, figure, element.row, i);
        element.row = (const char *)element.row + source->stride;
    }
    rs_json_end_array(at->json);
}

static void write_computed(const rs_cursor *at, const char *key, const rs_figure *figure) {
    void (*function)(void) = figure->source.function;
    switch (figure->source.value.storage) {
    case RS_AS_BOOL:
        rs_json_bool(at->json, key, ((bool (*)(const rs_cursor *))function)(at));
        break;
    case RS_AS_DOUBLE:
        rs_json_real(at->json, key, ((double (*)(const rs_cursor *))function)(at));
        break;
    case RS_AS_STRING:
        write_text(at->json, key, figure, ((const char *(*)(const rs_cursor *))function)(at));
        break;
    default:
        write_whole(at->json, key, figure, ((int64_t(*)(const rs_cursor *))function)(at));
    }
}

void rs_figure_write(const rs_cursor *at, const char *key, const rs_figure *figure) {
    const rs_source *source = &figure->source;
    if (figure->when.size && is_zero(at, figure->when))
        rs_json_null(at->json, key);
    else if (source->form == RS_WRITER)
        ((rs_figure_writer *)source->function)(at, key);
    else if (source->form == RS_CALLED)
        write_computed(at, key, figure);
    else if (source->form == RS_ONE)
        write_stored(at, key, figure, address_of(at, source->value), at->index);
    else
        write_list(at, key, figure);
}

void rs_figure_write_row(const rs_cursor *at, const char *key, const rs_figure *figures, const void *row,
                         uint32_t index) {
    rs_cursor inner = *at;
    inner.row = row;
    inner.index = index;
    rs_json_object(at->json, key);
    for (const rs_figure *figure = figures; figure->name; figure++)
        rs_figure_write(&inner, figure->name, figure);
    rs_json_end_object(at->json);
}
