#include "publish/table_section.h"

#include "publish/names.h"

#include <stdlib.h>
#include <string.h>

static const rs_table *const TABLES[] = {RS_EACH_TABLE(RS_TABLE_ADDRESS)};

enum { LEAST_CAPACITY = 1024, KEPT_BUFFER = 65536 };

/* Moves every table into a new image, where one of them has more room. Changes nothing on failure. */
static bool lay_out(rs_table_section *section, size_t grown, size_t capacity) {
    rs_table_section next = *section;
    next.image = (rs_image){0};
    for (size_t i = 0; i < RS_COUNT(TABLES); i++) {
        size_t wanted = i == grown ? capacity : section->slots[i].capacity;
        next.slots[i].capacity = wanted > LEAST_CAPACITY ? wanted : LEAST_CAPACITY;
        rs_counter_name name;
        (void)stpcpy(stpcpy(name.text, "regionscope.table."), TABLES[i]->figure.name);
        next.slots[i].offset = rs_image_add(&next.image, name.text, next.slots[i].capacity);
    }
    if (next.image.failed) {
        rs_image_free(&next.image);
        return false;
    }
    for (size_t i = 0; section->image.size && i < RS_COUNT(TABLES); i++)
        rs_image_set(&next.image, next.slots[i].offset, section->image.bytes + section->slots[i].offset,
                     section->slots[i].capacity);
    rs_image_free(&section->image);
    *section = next;
    return true;
}

static bool update(rs_table_section *section, size_t index, const rs_snapshot *snapshot, const rs_run *run) {
    rs_json *json = &section->json;
    json->length = 0;
    json->failed = false;
    rs_cursor top = {.json = json, .snapshot = snapshot, .run = run, .row = snapshot};
    rs_figure_write(&top, NULL, &TABLES[index]->figure);

    size_t size = json->length + 1;
    bool whole =
        !json->failed && (size <= section->slots[index].capacity || lay_out(section, index, size + size / 2));
    section->slots[index].owed = !whole;
    const char *text = whole ? json->text : "";
    size_t offset = section->slots[index].offset;
    bool changed = strcmp(section->image.bytes + offset, text) != 0;
    rs_image_set(&section->image, offset, text, strlen(text) + 1);
    return changed;
}

bool rs_table_section_update(rs_table_section *section, const rs_snapshot *snapshot, const rs_run *run,
                             unsigned events) {
    if (!section->image.size) {
        if (!lay_out(section, 0, 0))
            return false;
        events = ~0U;
    }
    /* Both revisions only rise. */
    uint64_t access_revision = snapshot->threads.revision + snapshot->access.revision;
    if (events & RS_DIGESTED && access_revision != section->access_revision) {
        section->access_revision = access_revision;
        events |= RS_ACCESS_CHANGED;
    }
    if (snapshot->allocations.revision != section->allocations_revision) {
        section->allocations_revision = snapshot->allocations.revision;
        events |= RS_ALLOCATIONS_CHANGED;
    }
    if (snapshot->memory.revision != section->memory_revision) {
        section->memory_revision = snapshot->memory.revision;
        events |= RS_MEMORY_CHANGED;
    }
    bool news = false;
    for (size_t i = 0; i < RS_COUNT(TABLES); i++) {
        unsigned wanted = TABLES[i]->events | (section->slots[i].owed ? RS_DIGESTED : 0U);
        if (wanted & events && update(section, i, snapshot, run))
            news |= !(TABLES[i]->events & RS_FOLLOWS_CLOCK);
    }
    if (section->json.capacity > KEPT_BUFFER) {
        free(section->json.text);
        section->json = (rs_json){0};
    }
    return news;
}

void rs_table_section_free(rs_table_section *section) {
    rs_image_free(&section->image);
    free(section->json.text);
    *section = (rs_table_section){0};
}
