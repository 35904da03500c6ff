/* A survey works in rounds. The first traces from the roots. When the collector moves a region, the marks
 * there are dropped and the others kept. Whatever was reachable only through a dropped object, or hid behind
 * a change that the application made, is sought by the next round: it reads the marked objects again in
 * address order, which is far cheaper than finding them was. Each round counts afresh, and the last one is
 * published. */
#include "survey/survey.h"

#include "hotspot/heap.h"
#include "hotspot/roots.h"
#include "liveness/matrix.h"
#include "liveness/results.h"
#include "os/clock.h"
#include "os/workers.h"
#include "scan/loaded.h"

enum { MOST_ROUNDS = 6, NAP_MS = 2 };
/* Another round is worth its time after one that found, or lost, more than this part of the heap. */
enum { WORTHWHILE_PART = 100 };

typedef struct survey {
    pthread_t thread;
    _Atomic bool ended; /* publishes the results */
    uint64_t cpu_ns;
    rs_references matrix;
    rs_basis basis; /* a region is not kept if this round may have counted its earlier contents */
    bool disturbed; /* in this round */
    rs_mark mark;
} survey;

static survey *current;
static _Atomic bool interrupt;

static void drop_moved_marks(survey *run, bool *moved) {
    rs_heap_map *map = &run->mark.map;
    for (uint32_t i = 0; i < run->mark.bytes.regions; i++) {
        uint32_t epoch = rs_heap_epoch((int)i);
        moved[i] = epoch != run->basis.epochs[i];
        run->basis.epochs[i] = epoch;
    }
    for (size_t i = 0; i < map->used_bin_count; i++) {
        size_t bin = map->used_bins[i];
        if (moved[map->regions[bin] - 1]) {
            run->basis.kept[map->regions[bin] - 1] = false;
            rs_heap_map_clear_bin(map, bin);
        }
    }
}

/* A slice of an array that has moved would be read as references that are none. */
static void drop_moved_slices(survey *run, const bool *moved) {
    rs_mark *mark = &run->mark;
    rs_stack *kept = &mark->frames; /* a survey has no other use for it */
    for (uint64_t packet = 0; (packet = rs_queues_acquire(&mark->queues, 0));
         rs_queues_release(&mark->queues, 0)) {
        uint32_t region = mark->map.regions[rs_packet_position(packet) >> mark->map.bin_shift];
        if ((rs_packet_kind_of(packet) == RS_PACKET_BIN || (region && !moved[region - 1])) &&
            !rs_stack_add(kept, packet))
            rs_mark_end(mark, RS_MARK_OUT_OF_ROOM);
    }
    for (size_t i = 0; i < kept->count; i++)
        rs_worker_push(mark->workers, kept->packets[i]);
    kept->count = 0;
}

/* Waits until the collector rests, and brings the marker's knowledge of the heap up to date. */
static void catch_up(survey *run) {
    rs_mark *mark = &run->mark;
    rs_cache *cache = mark->cache;
    rs_worker_flush(mark->workers);
    while (!interrupt) {
        cache->pauses = rs_heap_pause_count();
        if (cache->pauses % 2 || !rs_heap_settled()) {
            rs_sleep(NAP_MS * RS_MS);
            continue;
        }
        bool moved[RS_MAX_REGIONS];
        drop_moved_marks(run, moved);
        drop_moved_slices(run, moved);
        rs_heap_map_update(&mark->map);
        if (cache->pauses == rs_heap_pause_count())
            break;
    }
    if (interrupt)
        rs_mark_end(mark, RS_MARK_INTERRUPTED);
    /* The collector may have unloaded classes, and others may take their places. */
    rs_classes_clear(&mark->classes);
    rs_cache_renew(cache);
    cache->interrupted = false;
    mark->searched_bytes = 0;
}

static void keep_up(survey *run) {
    if (run->mark.cache->pauses != rs_heap_pause_count()) {
        catch_up(run);
        run->disturbed = true;
    }
}

/* A root that was read before a pause may name another object after it, so it is left to the next round. */
static bool take_root(uintptr_t address, void *argument) {
    survey *run = argument;
    rs_mark_candidate(address, run->mark.workers);
    keep_up(run);
    return rs_mark_running(&run->mark);
}

static void work_off(survey *run) {
    rs_mark *mark = &run->mark;
    for (keep_up(run); rs_mark_running(mark) && !rs_queues_idle(&mark->queues); keep_up(run)) {
        rs_mark_packet(mark->workers, rs_queues_acquire(&mark->queues, 0));
        rs_queues_release(&mark->queues, 0);
    }
}

static void run_round(survey *run) {
    rs_mark *mark = &run->mark;
    catch_up(run);
    rs_totals_clear(&mark->references);
    rs_totals_clear(&mark->bytes);
    memset(run->basis.kept, true, sizeof run->basis.kept);
    run->disturbed = false;
    mark->recoveries = 0;
    for (size_t i = 0; i < mark->map.used_bin_count; i++) {
        if (rs_heap_map_reopen_bin(&mark->map, mark->map.used_bins[i]))
            rs_worker_queue_bin(mark->workers, mark->map.used_bins[i]);
    }
    rs_roots_of_threads(0, take_root, run);
    rs_roots_of_jni(take_root, run);
    rs_roots_of_jvm(take_root, run);
    for (size_t i = 0; i < mark->loaded_count && rs_mark_running(mark); i++) {
        take_root(rs_root_at(mark->loaded[i].slots[0], true), run);
        take_root(rs_root_at(mark->loaded[i].slots[1], true), run);
    }
    work_off(run);
    rs_worker_flush(mark->workers);
}

static uint64_t reached_bytes(const survey *run) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < run->mark.bytes.regions; i++)
        bytes += run->basis.kept[i] ? rs_totals_sum(&run->mark.bytes, i) : 0;
    return bytes;
}

static void *run_survey(void *argument) {
    survey *run = argument;
    rs_mark *mark = &run->mark;
    rs_lower_priority();
    uint64_t best = 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        run_round(run);
        if (!rs_mark_running(mark))
            break;
        uint64_t reached = reached_bytes(run);
        uint64_t margin = best / WORTHWHILE_PART;
        bool steady = reached <= best + margin && reached >= best - 10 * margin;
        best = reached;
        if (steady || (!run->disturbed && !mark->recoveries && !round))
            break;
    }
    run->matrix = (rs_references){.quality = RS_SAMPLED,
                                  .timestamp_ms = rs_wall_ms(),
                                  .reached_bytes = (int64_t)best,
                                  .used_bytes = mark->map.used_bytes};
    if (rs_mark_running(mark) && best)
        rs_matrix_build(&run->matrix, &mark->references, run->basis.kept);
    rs_mark_close(mark);
    run->cpu_ns = rs_thread_cpu_ns();
    rs_workers_add_cpu(run->cpu_ns);
    atomic_store_explicit(&run->ended, true, memory_order_release);
    return NULL;
}

static void free_survey(void) {
    rs_matrix_free(&current->matrix);
    rs_mark_close(&current->mark);
    rs_release(current, sizeof *current);
    current = NULL;
}

const char *rs_survey_start(rs_context *context) {
    JNIEnv *jni = context->jni;
    current = rs_reserve(sizeof *current);
    if (!current)
        return "there is no memory for the marks";
    interrupt = false;
    current->mark.interrupt = &interrupt;
    const char *failure = "there is no memory for the marks";
    /* The classes are let go again: a survey must not keep the JVM from unloading them. */
    if ((*jni)->PushLocalFrame(jni, 16) == JNI_OK) {
        failure = rs_mark_open_loaded(context, &current->mark, 1, true);
        (*jni)->PopLocalFrame(jni, NULL);
    }
    (*jni)->ExceptionClear(jni);
    if (!failure && !rs_worker_start(&current->thread, "regionscope-map", run_survey, current))
        failure = "its thread could not be started";
    if (failure)
        free_survey();
    return failure;
}

bool rs_survey_running(void) {
    return current != NULL;
}

bool rs_survey_collect(rs_snapshot *snapshot, uint64_t *cpu_ns) {
    if (!current || !atomic_load_explicit(&current->ended, memory_order_acquire))
        return false;
    pthread_join(current->thread, NULL);
    *cpu_ns = current->cpu_ns;
    if (current->matrix.row_start) {
        rs_results_of_survey(snapshot, &current->matrix, &current->basis);
        snapshot->scan.plan.surveys++;
    }
    free_survey();
    return true;
}

void rs_survey_interrupt(void) {
    interrupt = true;
}

void rs_survey_cancel(void) {
    if (!current)
        return;
    rs_survey_interrupt();
    pthread_join(current->thread, NULL);
    free_survey();
}
