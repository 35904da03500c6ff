#include "pins/table.h"

#include "hotspot/heap.h"
#include "jni/ticks.h"
#include "os/clock.h"
#include "os/memory.h"
#include "pins/methods.h"
#include "pins/rows.h"
#include "threads/selection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How soon after a section the pause that waited for it has started, on a busy machine too. */
#define SLACK_NS (25 * RS_MS)
/* A shorter wait is lost in the pause itself. */
#define HARMLESS_WAIT_NS (5 * RS_MS)
/* A region that is pinned for less is collected the next time. */
#define HARMLESS_PIN_NS (100 * RS_MS)
#define ENDED_ROWS 64

/* What we add to a site's own counts. */
typedef struct site_notes {
    const char *method;
    uint16_t regions[RS_PIN_REGIONS];
    uint32_t region_count;
    rs_pin_impact impact[2]; /* in this half of the window, and in the one before */
} site_notes;

typedef struct notes {
    site_notes *sites;
    uint32_t site_count;
    uint32_t sections;        /* the record's count when we last looked */
    uint64_t found_ended;     /* tick */
    char *_Atomic ended_name; /* the ending thread's exchange publishes the text to the agent's load */
} notes;

/* A row with the impact of this half of the window, and apart from it that of the half before. */
typedef struct split_row {
    rs_pin pin;
    rs_pin_impact earlier;
} split_row;

static struct table {
    uint64_t half_began_ns, earlier_began_ns;
    uint32_t ended_count;
    split_row ended[ENDED_ROWS]; /* of threads that have ended, summed by name */
    rs_pin rows[RS_MAX_PINS];
    notes notes[RS_THREAD_RECORDS];
} * table;

bool rs_pin_table_open(void) {
    if (!table)
        table = rs_reserve(sizeof *table);
    return table != NULL;
}

static void forget(notes *own) {
    free(own->sites);
    free(atomic_exchange(&own->ended_name, NULL));
    own->sites = NULL;
    own->site_count = own->sections = 0;
    own->found_ended = 0;
}

void rs_pin_table_clear(uint32_t records_used) {
    for (uint32_t index = 0; index < records_used; index++)
        forget(&table->notes[index]);
    table->ended_count = 0;
    table->half_began_ns = table->earlier_began_ns = 0;
    rs_pin_methods_clear();
}

void rs_pin_table_close(uint32_t records_used) {
    if (table)
        rs_pin_table_clear(records_used);
    rs_release(table, sizeof *table);
    table = NULL;
}

void rs_pin_table_thread_ended(uint32_t record, const char *name) {
    free(atomic_exchange(&table->notes[record].ended_name, strdup(name)));
}

static uint64_t to_ns(const rs_pin_sources *sources, uint64_t ticks) {
    return (uint64_t)((double)ticks * sources->tick_ns);
}

/* NULL without memory. */
static site_notes *site_of(const rs_pin_sources *sources, uint32_t index, uint32_t site) {
    const rs_thread_record *record = &sources->records->list[index];
    notes *own = &table->notes[index];
    uint32_t count = atomic_load_explicit(&record->site_count, memory_order_acquire);
    site_notes *grown = count > own->site_count ? realloc(own->sites, count * sizeof *grown) : NULL;
    if (grown) {
        own->sites = grown;
        for (; own->site_count < count; own->site_count++)
            grown[own->site_count] = (site_notes){.method = rs_pin_method(&record->sites[own->site_count])};
    }
    return site < own->site_count ? &own->sites[site] : NULL;
}

static void note_regions(site_notes *site, const rs_pin *pin) {
    memcpy(site->regions, pin->regions, sizeof site->regions);
    site->region_count = pin->region_count;
}

static void add_held_regions(const rs_thread_record *record, uint32_t count, rs_pin *pin) {
    for (uint32_t index = 0; index < count && index < RS_THREAD_RECORD_OBJECTS; index++)
        rs_pin_add_region(pin, rs_heap_region_at(atomic_load(&record->objects[index])));
}

static void weigh(const rs_pin_sources *sources, const rs_jvm *jvm, const rs_long_section *section) {
    uint64_t ns = to_ns(sources, rs_ticks_between(section->begin, section->end));
    if (rs_thread_records_state(sources->records, section->record) == RS_THREAD_RECORD_FREE ||
        !rs_thread_record_has_key(&sources->records->list[section->record], section->key) ||
        ns < (jvm->pins_regions ? HARMLESS_PIN_NS : HARMLESS_WAIT_NS))
        return;
    /* A string that the JVM copied holds nothing in the heap. */
    bool in_heap = false;
    for (uint32_t index = 0; index < section->object_count; index++)
        in_heap |= rs_heap_contains(section->objects[index]);
    site_notes *site = in_heap ? site_of(sources, section->record, section->site) : NULL;
    if (!site)
        return;
    uint64_t slack = (uint64_t)(SLACK_NS / sources->tick_ns);
    uint32_t collections = jvm->pins_regions
                               ? rs_timeline_pauses(sources->timeline, section->begin, section->end)
                               : rs_timeline_held_up(sources->timeline, section, jvm->concurrent, slack);
    if (collections)
        rs_pin_impact_add(&site->impact[0], &(rs_pin_impact){collections, 1, ns, ns});
}

/* The totals are read before the open section, which is the order that cannot count a section twice. */
static void read_site(const rs_pin_sources *sources, rs_thread_record *record, uint32_t index, rs_pin *pin) {
    const rs_site *site = &record->sites[index];
    pin->count = atomic_load(&site->count);
    pin->held_ns = to_ns(sources, atomic_load(&site->ticks));
    pin->longest_ns = to_ns(sources, atomic_load(&site->longest));
    pin->estimated = atomic_load(&site->estimated);
    uint64_t since = rs_thread_record_since(record);
    uint64_t now = rs_ticks();
    if (!since || atomic_load(&record->site) != index)
        return;
    rs_pin open = {.holding = true, .count = 1};
    add_held_regions(record, atomic_load(&record->depth), &open);
    if (atomic_load(&record->since) != since)
        return;
    open.held_ns = open.longest_ns = open.holding_ns = to_ns(sources, rs_ticks_between(since, now));
    open.holding_collections = rs_timeline_pauses(sources->timeline, since, now);
    rs_pin_add(pin, &open);
}

/* A method has one site while it is interpreted, and another once it is compiled. Sums them into a row
 * without names; false if an earlier site has the same method. */
static bool sum_method(const rs_pin_sources *sources, uint32_t index, uint32_t first, split_row *row) {
    const notes *own = &table->notes[index];
    *row = (split_row){0};
    for (uint32_t site = 0; site < own->site_count; site++) {
        const site_notes *noted = &own->sites[site];
        if (noted->method != own->sites[first].method)
            continue;
        if (site < first)
            return false;
        rs_pin pin = {.impact = noted->impact[0], .region_count = noted->region_count};
        memcpy(pin.regions, noted->regions, sizeof pin.regions);
        read_site(sources, &sources->records->list[index], site, &pin);
        rs_pin_add(&row->pin, &pin);
        rs_pin_impact_add(&row->earlier, &noted->impact[1]);
    }
    return row->pin.count > 0;
}

static void name_row(uint32_t index, uint32_t site, int32_t tid, bool ended, rs_pin *pin) {
    const notes *own = &table->notes[index];
    const char *ended_name = atomic_load(&own->ended_name);
    (void)snprintf(pin->method, sizeof pin->method, "%s", own->sites[site].method);
    if (ended_name && ended)
        (void)snprintf(pin->thread, sizeof pin->thread, "%s", ended_name);
    else if (!rs_thread_name(tid, pin->thread, sizeof pin->thread))
        (void)snprintf(pin->thread, sizeof pin->thread, "tid %d", (int)tid);
}

static void keep_ended(const split_row *row) {
    split_row *least = NULL;
    for (split_row *kept = table->ended; kept < table->ended + table->ended_count; kept++) {
        if (strcmp(kept->pin.thread, row->pin.thread) == 0 &&
            strcmp(kept->pin.method, row->pin.method) == 0) {
            rs_pin_add(&kept->pin, &row->pin);
            rs_pin_impact_add(&kept->earlier, &row->earlier);
            return;
        }
        if (!least || kept->pin.held_ns < least->pin.held_ns)
            least = kept;
    }
    if (table->ended_count < ENDED_ROWS)
        table->ended[table->ended_count++] = *row;
    else if (least && (least->pin.held_ns < row->pin.held_ns || row->pin.impact.collections))
        *least = *row;
}

static void retire(const rs_pin_sources *sources, uint32_t index) {
    for (uint32_t site = 0; site_of(sources, index, site); site++) {
        split_row row;
        if (sum_method(sources, index, site, &row)) {
            name_row(index, site, sources->records->list[index].tid, true, &row.pin);
            keep_ended(&row);
        }
    }
    forget(&table->notes[index]);
    rs_thread_records_free(sources->records, index);
}

static void look_at(const rs_pin_sources *sources, uint32_t index, rs_pins *pins) {
    rs_thread_record *record = &sources->records->list[index];
    uint32_t sections = atomic_load(&record->sections);
    uint32_t depth = rs_thread_record_since(record) ? atomic_load(&record->depth) : 0;
    if (sections == table->notes[index].sections && !depth)
        return;
    rs_pin pin = {0};
    add_held_regions(record, depth ? depth : atomic_load(&record->deepest), &pin);
    for (uint32_t place = 0; depth && place < pin.region_count; place++)
        pins->pinned[pin.regions[place]] = true;
    table->notes[index].sections = sections;
    site_notes *site = site_of(sources, index, atomic_load(&record->site));
    if (site)
        note_regions(site, &pin);
}

void rs_pin_table_refresh(const rs_pin_sources *sources, rs_snapshot *snapshot) {
    uint64_t now = rs_ticks();
    uint64_t settled = rs_ticks_between((uint64_t)(SLACK_NS / sources->tick_ns), now);
    snapshot->pins.followed = true;
    memset(snapshot->pins.pinned, 0, sizeof snapshot->pins.pinned);
    rs_long_section section;
    while (rs_timeline_take(sources->timeline, settled, &section))
        weigh(sources, &snapshot->jvm, &section);

    uint32_t used = atomic_load(&sources->records->used);
    for (uint32_t index = 0; index < used; index++) {
        rs_thread_record_state state = rs_thread_records_state(sources->records, index);
        notes *own = &table->notes[index];
        if (state == RS_THREAD_RECORD_FREE)
            continue;
        look_at(sources, index, &snapshot->pins);
        /* An ended thread's record is kept until its last section has been weighed. */
        if (state == RS_THREAD_RECORD_ENDED && !own->found_ended)
            own->found_ended = now;
        else if (state == RS_THREAD_RECORD_ENDED && own->found_ended < settled)
            retire(sources, index);
    }
}

static void begin_half_window(uint32_t used, uint64_t now_ns) {
    table->earlier_began_ns = table->half_began_ns ? table->half_began_ns : now_ns;
    table->half_began_ns = now_ns;
    for (notes *own = table->notes; own < table->notes + used; own++) {
        for (uint32_t site = 0; site < own->site_count; site++) {
            own->sites[site].impact[1] = own->sites[site].impact[0];
            own->sites[site].impact[0] = (rs_pin_impact){0};
        }
    }
    for (split_row *row = table->ended; row < table->ended + table->ended_count; row++) {
        row->earlier = row->pin.impact;
        row->pin.impact = (rs_pin_impact){0};
    }
}

static void rank_thread(const rs_pin_sources *sources, uint32_t index, rs_pins *pins) {
    rs_thread_record_state state = rs_thread_records_state(sources->records, index);
    for (uint32_t site = 0; state != RS_THREAD_RECORD_FREE && site_of(sources, index, site); site++) {
        split_row row;
        if (!sum_method(sources, index, site, &row))
            continue;
        rs_pin_impact_add(&row.pin.impact, &row.earlier);
        rs_pin *listed = rs_pins_enter(pins, &row.pin);
        if (!listed)
            continue;
        int32_t tid = sources->records->list[index].tid;
        name_row(index, site, tid, state == RS_THREAD_RECORD_ENDED, listed);
        listed->tid = state == RS_THREAD_RECORD_RUNNING ? tid : 0;
    }
}

void rs_pin_table_digest(const rs_pin_sources *sources, uint64_t window_ns, rs_snapshot *snapshot) {
    uint32_t used = atomic_load(&sources->records->used);
    if (!table->half_began_ns || snapshot->now_ns - table->half_began_ns >= window_ns / 2)
        begin_half_window(used, snapshot->now_ns);
    snapshot->pins.list = table->rows;
    snapshot->pins.count = 0;
    for (uint32_t index = 0; index < used; index++)
        rank_thread(sources, index, &snapshot->pins);
    for (uint32_t index = 0; index < table->ended_count; index++) {
        rs_pin pin = table->ended[index].pin;
        rs_pin_impact_add(&pin.impact, &table->ended[index].earlier);
        rs_pins_enter(&snapshot->pins, &pin);
    }
    snapshot->pins.span_ns = snapshot->now_ns - table->earlier_began_ns;
}
