#include "liveness/sites.h"

#include "allocations/allocation_sampler.h"
#include "hotspot/weak_handles.h"
#include "mark/marks.h"
#include "os/clock.h"
#include "text/hash.h"
#include "text/largest.h"

#include <stdlib.h>

/* The holders, then the groups. */
enum { KEEPERS = RS_MAX_HOLDERS + RS_MAX_SHARED, KEEPER_WORDS = (KEEPERS + 63) / 64, SITE_FRAMES = 8 };

typedef struct held_sample {
    jweak object;
    uint64_t site_hash;
    uint64_t keepers[KEEPER_WORDS];
} held_sample;

struct rs_held_samples {
    size_t reserved_bytes;
    uint64_t duration_ns; /* of the sampling */
    int64_t timestamp_ms;
    uint32_t count;
    held_sample list[];
};

/* The samples of one class and stack, from the application's first frame. */
typedef struct line {
    uint64_t key;
    uint64_t bytes, samples;
    const rs_site_key *site;
    uint32_t first_frame;
    const held_sample *sample; /* while it is that of one */
} line;

typedef struct assignment {
    line largest[KEEPERS][RS_HOLDER_SITES];
    line sums[KEEPERS];
    line samples[];
} assignment;

/* Starting a marking's thread publishes it. */
static rs_held_samples *_Atomic prepared;

void rs_held_samples_free(rs_held_samples *samples) {
    rs_release(samples, samples ? samples->reserved_bytes : 0);
}

void rs_sites_forget(void) {
    rs_held_samples_free(atomic_exchange(&prepared, NULL));
}

void rs_sites_prepare(const rs_snapshot *snapshot) {
    const rs_allocations *sampling = &snapshot->allocations;
    uint32_t count = rs_allocation_sampler_followed_count();
    size_t bytes = sizeof(rs_held_samples) + count * sizeof(held_sample);
    rs_sites_forget();
    rs_held_samples *samples = count ? rs_reserve(bytes) : NULL;
    if (!samples)
        return;
    int64_t until_ms = sampling->active ? rs_wall_ms() : sampling->timestamp_ms;
    int64_t unlisted_ms =
        sampling->sites && until_ms > sampling->timestamp_ms ? until_ms - sampling->timestamp_ms : 0;
    *samples =
        (rs_held_samples){bytes, sampling->duration_ns + (uint64_t)unlisted_ms * RS_MS, until_ms, count};
    for (uint32_t i = 0; i < count; i++) {
        const rs_site_key *site = NULL;
        samples->list[i].object = rs_allocation_sampler_followed(i, &site).object;
        samples->list[i].site_hash = rs_site_hash(site);
    }
    prepared = samples;
}

/* NULL unless the object is marked, and has not moved since. */
static const rs_set *set_of(const rs_marking *marking, jweak object) {
    const rs_mark *mark = &marking->mark;
    uintptr_t address = marking->heap.settled() ? rs_weak_address(object) : 0;
    uint64_t position = address - mark->map.base;
    int region = address && rs_zone_of_object(&mark->map, position) ? marking->heap.region_at(address) : -1;
    if (region < 0 || marking->heap.epoch(region) != marking->epochs[region] ||
        !rs_is_marked(&mark->map, position))
        return NULL;
    return &mark->labels.sets.list[rs_label_of(mark, position)];
}

static void note_keeper(held_sample *sample, uint32_t keeper, bool keeps) {
    sample->keepers[keeper / 64] |= (uint64_t)keeps << keeper % 64;
}

rs_held_samples *rs_sites_label(const rs_marking *marking, const rs_retention *retention) {
    rs_held_samples *samples = atomic_exchange(&prepared, NULL);
    for (uint32_t i = 0; samples && i < samples->count; i++) {
        const rs_set *set = set_of(marking, samples->list[i].object);
        for (uint32_t k = 0; set && k < retention->count; k++)
            note_keeper(&samples->list[i], k, rs_retains(&retention->list[k], set));
        for (uint32_t k = 0; set && k < retention->pair_count; k++)
            note_keeper(&samples->list[i], RS_MAX_HOLDERS + k, rs_retains(&retention->pairs[k], set));
    }
    return samples;
}

static uint32_t frame_count(const line *of) {
    uint32_t count = (uint32_t)of->site->depth - of->first_frame;
    return count < SITE_FRAMES ? count : SITE_FRAMES;
}

static const char *frame_of(const line *of, uint32_t frame) {
    return rs_allocation_sampler_frame_name(&of->site->frames[of->first_frame + frame]);
}

static line line_of(const rs_application *application, const rs_site_key *site) {
    line found = {.key = rs_hash_text(site->class_name), .site = site};
    while (frame_count(&found) && !rs_is_application(application, frame_of(&found, 0)))
        found.first_frame++;
    found.first_frame = frame_count(&found) ? found.first_frame : 0;
    for (uint32_t i = 0; i < frame_count(&found); i++)
        found.key = rs_mix(found.key + rs_hash_text(frame_of(&found, i)));
    return found;
}

static int by_site(const void *item, const void *other) {
    uintptr_t first = (uintptr_t)((const line *)item)->site;
    uintptr_t second = (uintptr_t)((const line *)other)->site;
    return (first > second) - (first < second);
}

static int by_key(const void *item, const void *other) {
    uint64_t first = ((const line *)item)->key;
    uint64_t second = ((const line *)other)->key;
    return (first > second) - (first < second);
}

/* A reference that has been deleted since may have gone to a sample of another site. */
static size_t match_samples(const rs_held_samples *samples, line *lines) {
    rs_index places = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < samples->count; i++) {
        uint32_t *place = rs_index_place(&places, (uintptr_t)samples->list[i].object);
        if (place)
            *place = i + 1;
    }
    for (uint32_t i = 0, followed = rs_allocation_sampler_followed_count(); i < followed; i++) {
        const rs_site_key *site = NULL;
        rs_followed_sample sample = rs_allocation_sampler_followed(i, &site);
        uint32_t place = rs_index_get(&places, (uintptr_t)sample.object);
        if (place && samples->list[place - 1].site_hash == rs_site_hash(site))
            lines[count++] = (line){.bytes = sample.bytes, .site = site, .sample = &samples->list[place - 1]};
    }
    rs_index_clear(&places);
    return count;
}

static void sort_by_line(const rs_application *application, line *lines, size_t count) {
    line named = {0};
    qsort(lines, count, sizeof *lines, by_site);
    for (line *one = lines; one < lines + count; one++) {
        named = named.site == one->site ? named : line_of(application, one->site);
        one->key = named.key;
        one->first_frame = named.first_frame;
    }
    qsort(lines, count, sizeof *lines, by_key);
}

static rs_holder_sites *sites_of(rs_holders *holders, size_t keeper) {
    return keeper < RS_MAX_HOLDERS ? &holders->list[keeper].sites
                                   : &holders->shared[keeper - RS_MAX_HOLDERS].sites;
}

static bool is_larger(const void *item, const void *other) {
    return ((const line *)item)->bytes > ((const line *)other)->bytes;
}

static void rank_lines(assignment *state, size_t count, rs_holders *holders) {
    for (const line *one = state->samples, *end = one + count; one < end; one++) {
        for (size_t word = 0; word < KEEPER_WORDS; word++) {
            for (uint64_t bits = one->sample->keepers[word]; bits; bits &= bits - 1) {
                line *sum = &state->sums[word * 64 + (size_t)__builtin_ctzl(bits)];
                *sum = (line){one->key,  sum->bytes + one->bytes, sum->samples + 1,
                              one->site, one->first_frame,        NULL};
            }
        }
        for (size_t keeper = 0; (one + 1 == end || one[1].key != one->key) && keeper < KEEPERS; keeper++) {
            if (!state->sums[keeper].samples)
                continue;
            rs_keep_largest(state->largest[keeper], &sites_of(holders, keeper)->count, RS_HOLDER_SITES,
                            &state->sums[keeper], sizeof(line), is_larger);
            state->sums[keeper] = (line){0};
        }
    }
}

/* The stack and all the texts are one allocation, so that they outlast the sampler's. */
static bool copy_line(const line *from, uint64_t duration_ns, rs_allocation_site *site) {
    uint32_t depth = frame_count(from);
    size_t bytes = depth * sizeof(char *) + strlen(from->site->class_name) + 1;
    for (uint32_t i = 0; i < depth; i++)
        bytes += strlen(frame_of(from, i)) + 1;
    const char **stack = malloc(bytes);
    if (!stack)
        return false;
    char *text = (char *)(stack + depth);
    double seconds = (double)duration_ns / (double)RS_SECOND;
    *site = (rs_allocation_site){.class_name = text,
                                 .bytes = from->bytes,
                                 .bytes_per_s = duration_ns ? (uint64_t)((double)from->bytes / seconds) : 0,
                                 .samples = from->samples,
                                 .unfreed_bytes = (int64_t)from->bytes,
                                 .stack = stack,
                                 .depth = depth};
    text = stpcpy(text, from->site->class_name) + 1;
    for (uint32_t i = 0; i < depth; i++) {
        stack[i] = text;
        text = stpcpy(text, frame_of(from, i)) + 1;
    }
    return true;
}

void rs_sites_assign(rs_snapshot *snapshot, const rs_held_samples *samples) {
    rs_holders *holders = &snapshot->scan.holders;
    size_t bytes = samples ? sizeof(assignment) + samples->count * sizeof(line) : 0;
    assignment *state = samples ? rs_reserve(bytes) : NULL;
    if (!state)
        return;
    size_t count = match_samples(samples, state->samples);
    sort_by_line(&snapshot->application, state->samples, count);
    rank_lines(state, count, holders);
    for (size_t keeper = 0; keeper < KEEPERS; keeper++) {
        rs_holder_sites *sites = sites_of(holders, keeper);
        for (uint32_t i = 0; i < sites->count; i++) {
            if (!copy_line(&state->largest[keeper][i], samples->duration_ns, &sites->list[i]))
                sites->count = i;
        }
    }
    holders->sampled_ms = samples->timestamp_ms;
    rs_release(state, bytes);
}

void rs_sites_free(rs_holder_sites *sites) {
    while (sites->count)
        free((void *)sites->list[--sites->count].stack);
}
