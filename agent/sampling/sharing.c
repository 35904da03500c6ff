#include "sampling/sharing.h"

#include "arch/cache_line.h"
#include "sampling/tally.h"

#include <stdlib.h>

/* With fewer samples of a field, who uses it is a matter of chance. */
#define FEWEST_SAMPLES 4
/* A part below one in so many is taken for a rare visit, such as a reader that sums counters up. */
#define RARE 20

enum { UNDECIDED = RS_SHARING_TRUE + 1, VERDICTS };

typedef struct line_facts {
    uint32_t pairs[VERDICTS];
    rs_name class_name;
    uint32_t site_key; /* 0 until it is decided */
} line_facts;

typedef struct study {
    const rs_window *window;
    rs_tally lines;  /* those with a pair */
    rs_tally fields; /* by place on a line, for all threads and for each */
    rs_tally sites;  /* the note is the place in the list plus one */
    line_facts *facts;
} study;

static uint64_t line_key(const rs_sample *sample) {
    return rs_key_of(sample->address / rs_cache_line_bytes(), sample->epoch);
}

static line_facts *facts_of(const study *work, const rs_sample *sample) {
    const rs_count *line = sample->address ? rs_tally_find(&work->lines, line_key(sample)) : NULL;
    return line ? &work->facts[line - work->lines.counts] : NULL;
}

/* Thread 0 stands for all threads. */
static uint64_t field_key(const study *work, const line_facts *line, unsigned offset, uint32_t thread) {
    return (uint64_t)((line - work->facts) * RS_LONGEST_LINE + offset) << 32 | thread;
}

static rs_count use_of(const study *work, const line_facts *line, unsigned offset, uint32_t thread) {
    const rs_count *count = rs_tally_find(&work->fields, field_key(work, line, offset, thread));
    return count ? *count : (rs_count){0};
}

/* A verdict is about what was seen, so each sample counts once here, whatever its weight. */
static bool is_written(rs_count field) {
    return field.kept_writes && field.kept_writes * UINT64_C(100) >= field.kept;
}

static bool is_regular(rs_count part, rs_count whole) {
    return part.kept * (uint64_t)RARE >= whole.kept;
}

static unsigned judge_pair(const study *work, const line_facts *line, const rs_sample *sample) {
    const rs_partner *partner = &sample->partner;
    unsigned offset = sample->address % rs_cache_line_bytes();
    rs_count mine = use_of(work, line, offset, 0);
    rs_count theirs = use_of(work, line, partner->line_offset, 0);
    if (mine.kept < FEWEST_SAMPLES || theirs.kept < FEWEST_SAMPLES)
        return UNDECIDED;
    if (!is_written(mine) && !is_written(theirs))
        return RS_SHARING_READ_ONLY;
    if (offset < partner->line_offset + (unsigned)partner->bytes &&
        partner->line_offset < offset + sample->bytes)
        return RS_SHARING_TRUE;
    /* Threads that both use several fields of a line are often caught at different ones. */
    if ((is_written(mine) && is_regular(use_of(work, line, offset, partner->thread), mine)) ||
        (is_written(theirs) && is_regular(use_of(work, line, partner->line_offset, sample->thread), theirs)))
        return RS_SHARING_TRUE;
    return RS_SHARING_FALSE;
}

/* Padding helps a line only if next to nothing on it is truly shared. */
static void judge_line(line_facts *line) {
    const uint32_t *pairs = line->pairs;
    uint32_t written = pairs[RS_SHARING_TRUE] + pairs[RS_SHARING_FALSE];
    if (written + pairs[RS_SHARING_READ_ONLY] <= pairs[UNDECIDED])
        return;
    rs_sharing kind = pairs[RS_SHARING_TRUE] * 4 >= written ? RS_SHARING_TRUE : RS_SHARING_FALSE;
    if (written * RARE < pairs[RS_SHARING_READ_ONLY])
        kind = RS_SHARING_READ_ONLY;
    line->site_key = (kind + 1) << 16 | line->class_name;
}

/* Lines with two classes on them must come to the same site whichever is seen first. */
static rs_name first_of(rs_name a, rs_name b) {
    return !a || (b && b < a) ? b : a;
}

static void judge_lines(study *work) {
    line_facts *facts = work->facts;
    uint32_t line_count = work->lines.count;
    const rs_window *window = work->window;
    for (const rs_sample *sample = window->samples; sample < window->samples + window->count; sample++) {
        const line_facts *line = facts_of(work, sample);
        if (!line)
            continue;
        unsigned offset = sample->address % rs_cache_line_bytes();
        rs_tally_add(&work->fields, field_key(work, line, offset, 0), sample);
        rs_tally_add(&work->fields, field_key(work, line, offset, sample->thread), sample);
    }
    for (const rs_sample *sample = window->samples; sample < window->samples + window->count; sample++) {
        line_facts *line = sample->partner.thread ? facts_of(work, sample) : NULL;
        if (!line)
            continue;
        line->pairs[judge_pair(work, line, sample)]++;
        line->class_name =
            first_of(line->class_name, first_of(sample->class_name, sample->partner.class_name));
    }
    for (uint32_t i = 0; i < line_count; i++)
        judge_line(&facts[i]);
}

static void add_region(rs_shared_site *site, uint16_t region) {
    for (uint32_t i = 0; i < site->region_count; i++) {
        if (site->regions[i] == region)
            return;
    }
    if (site->region_count < RS_SITE_REGIONS)
        site->regions[site->region_count++] = region;
}

static void list_fields(const rs_tally *fields, const rs_names *names, rs_shared_site *site) {
    rs_count *top[RS_SHARES];
    site->field_count = fields->failed ? 0 : rs_tally_top(fields, top, RS_SHARES);
    for (uint32_t i = 0; i < site->field_count; i++) {
        const rs_sample *sample = top[i]->first;
        site->fields[i] = (rs_shared_field){
            .class_name = names->texts[sample->class_name],
            .field = names->texts[sample->field],
            .element = sample->element == RS_NO_ELEMENT ? RS_UNKNOWN : (int64_t)sample->element,
            .element_bytes = sample->element_bytes,
            .is_static = sample->is_static,
            .samples = top[i]->samples,
            .writes = top[i]->writes};
    }
}

/* The place of a line's site in the list, or -1. */
static int place_of(const study *work, const line_facts *line) {
    const rs_count *site = line && line->site_key ? rs_tally_find(&work->sites, line->site_key) : NULL;
    return site ? (int)site->note - 1 : -1;
}

static void describe_sites(const study *work, const rs_names *names, rs_access *access) {
    rs_tally by_user = {0};
    rs_tally fields[RS_SHARED_SITES] = {0};
    const rs_window *window = work->window;
    for (const rs_sample *sample = window->samples; sample < window->samples + window->count; sample++) {
        int place = place_of(work, facts_of(work, sample));
        if (place < 0)
            continue;
        rs_shared_site *site = &access->sites[place];
        site->kept_samples += !sample->sparse || sample->partner.thread;
        site->pairs += sample->partner.thread != 0;
        site->instant_pairs += sample->instant;
        site->object_pairs += sample->other_object;
        if (!sample->moved)
            add_region(site, sample->region);
        rs_tally_add_users(&by_user, (uint32_t)place, sample);
        rs_tally_add(&fields[place],
                     (uint64_t)sample->element << 32 | (uint32_t)sample->class_name << 16 | sample->field,
                     sample);
    }
    for (uint32_t i = 0; i < work->lines.count; i++) {
        int place = place_of(work, &work->facts[i]);
        if (place >= 0)
            access->sites[place].lines++;
    }
    rs_users *users[RS_SHARED_SITES];
    for (uint32_t i = 0; i < access->site_count; i++) {
        users[i] = &access->sites[i].users;
        list_fields(&fields[i], names, &access->sites[i]);
        rs_tally_free(&fields[i]);
    }
    rs_tally_list_users(&by_user, names, users);
    rs_tally_free(&by_user);
}

static void choose_sites(study *work, const rs_names *names, rs_access *access) {
    const rs_window *window = work->window;
    for (const rs_sample *sample = window->samples; sample < window->samples + window->count; sample++) {
        const line_facts *line = facts_of(work, sample);
        if (line && line->site_key)
            rs_tally_add(&work->sites, line->site_key, sample);
    }
    if (work->fields.failed || work->sites.failed)
        return;
    rs_count *top[RS_SHARED_SITES];
    access->site_count = rs_tally_top(&work->sites, top, RS_SHARED_SITES);
    for (uint32_t i = 0; i < access->site_count; i++) {
        top[i]->note = i + 1;
        access->sites[i] = (rs_shared_site){.kind = (rs_sharing)((top[i]->key >> 16) - 1),
                                            .class_name = names->texts[(rs_name)top[i]->key],
                                            .samples = top[i]->samples};
    }
}

void rs_summarise_sharing(const rs_window *window, const rs_names *names, rs_access *access) {
    study work = {.window = window};
    for (const rs_sample *sample = window->samples; sample < window->samples + window->count; sample++) {
        if (sample->partner.thread)
            rs_tally_add(&work.lines, line_key(sample), sample);
    }
    access->site_count = 0;
    access->line_bytes = rs_cache_line_bytes();
    work.facts = work.lines.count && !work.lines.failed ? calloc(work.lines.count, sizeof *work.facts) : NULL;
    if (work.facts) {
        judge_lines(&work);
        choose_sites(&work, names, access);
        describe_sites(&work, names, access);
    }
    free(work.facts);
    rs_tally_free(&work.lines);
    rs_tally_free(&work.fields);
    rs_tally_free(&work.sites);
}
