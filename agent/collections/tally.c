#include "collections/tally.h"

#include "os/clock.h"

#include <string.h>

#define CHECKPOINT_PERIOD (60 * RS_SECOND / RS_CHECKPOINTS)
/* Over less, one allocation buffer would decide the rate. */
#define LEAST_WATCHED (20 * RS_MS)

static void take_checkpoint(rs_pause_tally *tally) {
    rs_checkpoint *point = &tally->checkpoints[tally->checkpoints_taken++ % RS_CHECKPOINTS];
    *point = (rs_checkpoint){
        .ns = tally->last.ns, .allocated_bytes = tally->allocated_bytes, .watched_ns = tally->watched_ns};
    for (uint32_t i = 0; i < tally->group_count; i++) {
        point->count[i] = tally->groups[i].count;
        point->pause_ns[i] = tally->groups[i].pause_ns;
    }
}

static void move_to(rs_pause_tally *tally, const rs_gc_state *state, bool one_stop) {
    rs_loss_meter_add(&tally->lost, &tally->last, state, one_stop);
    tally->last = *state;
    const rs_checkpoint *newest = &tally->checkpoints[(tally->checkpoints_taken - 1) % RS_CHECKPOINTS];
    if (state->ns >= newest->ns + CHECKPOINT_PERIOD)
        take_checkpoint(tally);
}

void rs_pause_tally_begin(rs_pause_tally *tally, const rs_gc_state *state, bool concurrent) {
    *tally = (rs_pause_tally){.concurrent = concurrent,
                              .last = *state,
                              .used_after_bytes = RS_UNKNOWN,
                              .lowest_in_cycle = RS_UNKNOWN,
                              .bounded_marking_pauses = state->marking_pauses};
    rs_loss_meter_begin(&tally->lost, state);
    take_checkpoint(tally);
}

static rs_pause_group *find_group(rs_pause_tally *tally, rs_collection_kind kind, const char *cause) {
    for (uint32_t i = 0; i < tally->group_count; i++)
        if (tally->groups[i].kind == kind && strcmp(tally->groups[i].cause, cause) == 0)
            return &tally->groups[i];
    return NULL;
}

/* The last places are kept for a group of each kind with no cause, which takes those that do not fit. */
static rs_pause_group *group_for(rs_pause_tally *tally, rs_collection_kind kind, const char *cause) {
    rs_pause_group *group = find_group(tally, kind, cause);
    if (!group && tally->group_count >= RS_MAX_CAUSES - RS_COLLECTION_KINDS) {
        cause = "";
        group = find_group(tally, kind, cause);
    }
    if (!group) {
        group = &tally->groups[tally->group_count++];
        group->kind = kind;
        memcpy(group->cause, cause, strlen(cause) + 1);
    }
    return group;
}

static uint64_t pauses_until(const rs_pause_tally *tally, const rs_gc_state *state, rs_collection_kind kind) {
    return state->pauses[kind] - tally->last.pauses[kind];
}

static void add_pauses(rs_pause_tally *tally, const rs_gc_state *state, rs_collection_kind kind,
                       const char *cause, bool in_one_stop) {
    uint64_t count = pauses_until(tally, state, kind);
    if (!count)
        return;
    uint64_t length_ns = state->pause_ns[kind] - tally->last.pause_ns[kind];
    rs_pause_group *group = group_for(tally, kind, cause);
    group->count += count;
    group->pause_ns += length_ns;
    uint64_t longest_ns = in_one_stop ? length_ns : length_ns / count;
    if (longest_ns > group->longest_ns)
        group->longest_ns = longest_ns;
}

static void renew_bound(rs_live_bound *bound, uint64_t used_bytes, uint64_t ns) {
    *bound = (rs_live_bound){.count = bound->count + 1, .time_ns = ns, .used_bytes = used_bytes};
}

/* What a marking found dead is freed by the collections that follow it: G1's mixed ones, for example. */
static void note_collected(rs_pause_tally *tally, uint64_t marking_pauses, uint64_t used_bytes, uint64_t ns) {
    rs_live_bound *bound = &tally->after_cycle;
    tally->used_after_bytes = (int64_t)used_bytes;
    if (marking_pauses != tally->bounded_marking_pauses)
        renew_bound(bound, used_bytes, ns);
    else if (used_bytes < bound->used_bytes && bound->time_ns > tally->after_full.time_ns)
        *bound = (rs_live_bound){.count = bound->count, .time_ns = ns, .used_bytes = used_bytes};
    tally->bounded_marking_pauses = marking_pauses;
}

static void note_compacted(rs_pause_tally *tally, const rs_gc_state *state) {
    tally->used_after_bytes = (int64_t)state->used_bytes;
    tally->bounded_marking_pauses = state->marking_pauses;
    renew_bound(&tally->after_full, state->used_bytes, state->ns);
}

static void end_cycle(rs_pause_tally *tally) {
    if (tally->lowest_in_cycle != RS_UNKNOWN)
        note_collected(tally, tally->last.marking_pauses, (uint64_t)tally->lowest_in_cycle, tally->lowest_ns);
    tally->lowest_in_cycle = RS_UNKNOWN;
}

static void add_state(rs_pause_tally *tally, const rs_gc_state *state) {
    uint64_t unseen = 0;
    for (int kind = 0; kind < RS_COLLECTION_KINDS; kind++)
        unseen += pauses_until(tally, state, kind);
    /* The JVM remembers only the last cause. */
    for (int kind = 0; kind < RS_COLLECTION_KINDS; kind++)
        add_pauses(tally, state, kind, unseen == 1 ? state->cause : "", false);

    int64_t used = (int64_t)state->used_bytes;
    if (!unseen && !tally->last.freeing && state->used_bytes >= tally->last.used_bytes) {
        tally->allocated_bytes += state->used_bytes - tally->last.used_bytes;
        tally->watched_ns += state->ns - tally->last.ns;
    }
    /* The full collection for a heap dump has no event, and this is the first look after it. */
    if (pauses_until(tally, state, RS_COLLECTION_FULL) == 1 && unseen == 1) {
        tally->used_after_bytes = used;
        renew_bound(&tally->after_cycle, state->used_bytes, state->ns);
    }
    if (used < tally->lowest_in_cycle) {
        tally->lowest_in_cycle = used;
        tally->lowest_ns = state->ns;
    }
    if (!state->in_cycle)
        end_cycle(tally);
    move_to(tally, state, false);
}

void rs_pause_tally_add_state(rs_pause_tally *tally, const rs_gc_state *state) {
    rs_loss_meter_look(&tally->lost, state);
    add_state(tally, state);
}

void rs_pause_tally_add_pause(rs_pause_tally *tally, const rs_gc_state *before, const rs_gc_state *after) {
    add_state(tally, before);
    if (after->cycles != before->cycles) {
        end_cycle(tally);
        memcpy(tally->cycle_cause, after->cause, sizeof after->cause);
    }
    bool collected =
        pauses_until(tally, after, RS_COLLECTION_YOUNG) || pauses_until(tally, after, RS_COLLECTION_FULL);
    add_pauses(tally, after, RS_COLLECTION_YOUNG, after->cause, true);
    add_pauses(tally, after, RS_COLLECTION_FULL, after->cause, true);
    /* G1 has no cause while it marks. */
    add_pauses(tally, after, RS_COLLECTION_CONCURRENT, tally->concurrent ? after->cause : tally->cycle_cause,
               true);
    /* Shenandoah's full collections cannot be told from its degenerated ones, which compact only a part. */
    if (pauses_until(tally, after, RS_COLLECTION_FULL) && !tally->concurrent)
        note_compacted(tally, after);
    else if (collected)
        note_collected(tally, after->marking_pauses, after->used_bytes, after->ns);
    if (tally->concurrent) {
        tally->lowest_in_cycle = collected ? RS_UNKNOWN : (int64_t)after->used_bytes;
        tally->lowest_ns = after->ns;
    }
    tally->watched_ns += after->ns - before->ns;
    move_to(tally, after, true);
}

/* The oldest checkpoint that is kept. */
static const rs_checkpoint *window_start(const rs_pause_tally *tally) {
    uint64_t taken = tally->checkpoints_taken;
    return &tally->checkpoints[taken < RS_CHECKPOINTS ? 0 : taken % RS_CHECKPOINTS];
}

void rs_pause_tally_summarise(const rs_pause_tally *tally, rs_collections *collections) {
    const rs_checkpoint *start = window_start(tally);
    collections->group_count = tally->group_count;
    for (uint32_t i = 0; i < tally->group_count; i++) {
        rs_pause_group *group = &collections->groups[i];
        *group = tally->groups[i];
        group->recent_count = group->count - start->count[i];
        group->recent_pause_ns = group->pause_ns - start->pause_ns[i];
    }
    collections->recent_ns = tally->last.ns - start->ns;
    collections->used_after_bytes = tally->used_after_bytes;
    collections->after_full = tally->after_full;
    collections->after_cycle = tally->after_cycle;
    collections->lost_in_minute = rs_loss_meter_read(&tally->lost, 60 * RS_SECOND);
    collections->lost_in_10_seconds = rs_loss_meter_read(&tally->lost, 10 * RS_SECOND);
    uint64_t watched_ns = tally->watched_ns - start->watched_ns;
    double bytes = (double)(tally->allocated_bytes - start->allocated_bytes);
    collections->allocation_bytes_per_s =
        watched_ns < LEAST_WATCHED ? RS_UNKNOWN : (int64_t)(bytes * (double)RS_SECOND / (double)watched_ns);
}
