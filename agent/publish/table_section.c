#include "publish/table_section.h"

#include "publish/table_allocations.h"
#include "publish/table_collections.h"
#include "publish/tables.h"

#include <stdlib.h>
#include <string.h>

typedef struct table {
    const char *name;
    unsigned events;
    void (*write)(rs_json *json, const rs_snapshot *snapshot);
    void (*write_with_run)(rs_json *json, const rs_snapshot *snapshot, const rs_run *run);
    bool follows_clock; /* it changes even in an idle JVM, and other counters show when there is news in it */
} table;

/* Beside the events of the header: a digest found the threads or their samples changed; new allocation sites.
 */
enum { ACCESS_CHANGED = 8, ALLOCATIONS_CHANGED = 16 };

#define PREFIX "regionscope.table."

/* Those that change most often come first, so that they share pages. */
static const table TABLES[] = {
    {PREFIX "heap", RS_REFRESHED, .write = rs_table_heap, .follows_clock = true},
    {PREFIX "agent", RS_DIGESTED, .write_with_run = rs_table_agent, .follows_clock = true},
    {PREFIX "collections", RS_DIGESTED, .write = rs_table_collections},
    {PREFIX "scan_plan", RS_DIGESTED | RS_SCANNED, .write = rs_table_scan_plan},
    {PREFIX "sampling", ACCESS_CHANGED, .write = rs_table_sampling},
    {PREFIX "jvm", RS_DIGESTED, .write_with_run = rs_table_jvm},
    {PREFIX "features", RS_DIGESTED, .write = rs_table_features},
    {PREFIX "selection", ACCESS_CHANGED, .write = rs_table_selection},
    {PREFIX "threads", ACCESS_CHANGED, .write = rs_table_threads},
    {PREFIX "hot", ACCESS_CHANGED, .write = rs_table_hot},
    {PREFIX "pins", RS_DIGESTED, .write = rs_table_pins},
    {PREFIX "natives", RS_DIGESTED, .write = rs_table_natives},
    {PREFIX "advice", RS_DIGESTED, .write = rs_table_advice},
    {PREFIX "placement", RS_DIGESTED, .write = rs_table_placement},
    {PREFIX "out_of_memory", RS_DIGESTED, .write = rs_table_out_of_memory},
    {PREFIX "allocation_sampling", ALLOCATIONS_CHANGED, .write = rs_table_allocation_sampling},
    {PREFIX "allocations", ALLOCATIONS_CHANGED, .write = rs_table_allocations},
    {PREFIX "scan", RS_SCANNED, .write = rs_table_scan},
    {PREFIX "matrix", RS_SCANNED, .write = rs_table_matrix},
    {PREFIX "classes", RS_SCANNED, .write = rs_table_classes},
    {PREFIX "region_classes", RS_SCANNED, .write = rs_table_region_classes},
    {PREFIX "humongous", RS_SCANNED, .write = rs_table_humongous},
    {PREFIX "holders", RS_SCANNED, .write = rs_table_holders},
    {PREFIX "holders_quality", RS_SCANNED, .write = rs_table_holders_quality},
    {PREFIX "holding", RS_SCANNED, .write = rs_table_holding},
    {PREFIX "history", RS_SCANNED, .write = rs_table_history},
};
_Static_assert(RS_COUNT(TABLES) <= RS_MAX_TABLES, "every table has a slot");

enum { LEAST_CAPACITY = 1024, KEPT_BUFFER = 65536 };

/* Moves every table into a new image, where one of them has more room. Changes nothing on failure. */
static bool lay_out(rs_table_section *section, size_t grown, size_t capacity) {
    rs_table_section next = {.json = section->json,
                             .access_revision = section->access_revision,
                             .allocations_revision = section->allocations_revision,
                             .owed = section->owed};
    for (size_t i = 0; i < RS_COUNT(TABLES); i++) {
        size_t wanted = i == grown ? capacity : section->slots[i].capacity;
        next.slots[i].capacity = wanted > LEAST_CAPACITY ? wanted : LEAST_CAPACITY;
        next.slots[i].offset = rs_image_add(&next.image, TABLES[i].name, next.slots[i].capacity);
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
    if (TABLES[index].write)
        TABLES[index].write(json, snapshot);
    else
        TABLES[index].write_with_run(json, snapshot, run);

    size_t size = json->length + 1;
    bool whole =
        !json->failed && (size <= section->slots[index].capacity || lay_out(section, index, size + size / 2));
    section->owed = whole ? section->owed & ~(1U << index) : section->owed | 1U << index;
    const char *text = whole && json->length ? json->text : "";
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
        events |= ACCESS_CHANGED;
    }
    if (snapshot->allocations.revision != section->allocations_revision) {
        section->allocations_revision = snapshot->allocations.revision;
        events |= ALLOCATIONS_CHANGED;
    }
    bool news = false;
    for (size_t i = 0; i < RS_COUNT(TABLES); i++) {
        unsigned wanted = TABLES[i].events | (section->owed & 1U << i ? RS_DIGESTED : 0U);
        if (wanted & events && update(section, i, snapshot, run))
            news |= !TABLES[i].follows_clock;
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
