#include "sampling/summary.h"

#include "sampling/tally.h"

#include <stdlib.h>

static bool is_placed(const rs_sample *sample) {
    return sample->address && !sample->moved;
}

static uint64_t touch_key(const rs_sample *sample) {
    uint32_t place = is_placed(sample) ? (uint32_t)sample->region << 16 | sample->cpu : UINT32_MAX;
    return (uint64_t)sample->thread << 32 | place;
}

static uint64_t touch_order(const rs_touch *touch) {
    return (uint64_t)touch->tid << 32 | (uint32_t)touch->region << 16 | touch->cpu;
}

static int compare_touches(const void *a, const void *b) {
    return (touch_order(a) > touch_order(b)) - (touch_order(a) < touch_order(b));
}

static const rs_thread *running_thread(const rs_threads *threads, const rs_sample *sample) {
    rs_thread *thread = rs_threads_find(threads, sample->tid);
    return thread && thread->serial == sample->thread ? thread : NULL;
}

static uint32_t list_touches(const rs_tally *tally, const rs_threads *threads, rs_touch **table) {
    free(*table);
    *table = tally->count && !tally->failed ? malloc(tally->count * sizeof **table) : NULL;
    if (!*table)
        return 0;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < tally->count; i++) {
        const rs_count *count = &tally->counts[i];
        const rs_sample *sample = count->first;
        if (count->samples && is_placed(sample) && running_thread(threads, sample))
            (*table)[listed++] =
                (rs_touch){sample->tid, sample->region, sample->cpu, count->samples, count->writes};
    }
    qsort(*table, listed, sizeof **table, compare_touches);
    return listed;
}

static void add_to_totals(const rs_sample *sample, rs_access *access) {
    access->samples += sample->weight;
    access->cpu_ns += (sample->period_us * UINT64_C(1000) * (sample->missed + 1U)) << sample->thinning_bits;
    if (!sample->address)
        return;
    access->heap_samples += sample->weight;
    access->young_samples += sample->young ? sample->weight : 0;
    access->field_samples += sample->field ? sample->weight : 0;
    access->method_samples += sample->method ? sample->weight : 0;
}

static void count_threads(const rs_tally *touches, const rs_threads *threads, rs_access *access) {
    free(access->thread_samples);
    access->thread_samples = calloc(threads->count + 1, sizeof *access->thread_samples);
    access->thread_count = access->thread_samples ? threads->count : 0;
    access->ended_samples = 0;
    rs_tally ended = {0};
    for (uint32_t i = 0; i < touches->count; i++) {
        const rs_count *count = &touches->counts[i];
        const rs_thread *thread = running_thread(threads, count->first);
        if (!thread) {
            access->ended_samples += count->samples;
            rs_tally_add(&ended, count->first->thread, count->first);
        } else if (access->thread_samples) {
            access->thread_samples[thread - threads->list] += count->samples;
        }
    }
    access->ended_threads = ended.count;
    rs_tally_free(&ended);
}

void rs_summarise_touches(const rs_window *window, const rs_threads *threads, rs_access *access) {
    rs_tally all = {0};
    rs_tally fresh = {0};
    access->samples = access->cpu_ns = access->heap_samples = 0;
    access->young_samples = access->field_samples = access->method_samples = 0;
    for (uint32_t i = 0; i < window->count; i++) {
        const rs_sample *sample = &window->samples[i];
        add_to_totals(sample, access);
        rs_tally_add(&all, touch_key(sample), sample);
        if (sample->fresh)
            rs_tally_add(&fresh, touch_key(sample), sample);
    }

    count_threads(&all, threads, access);
    access->window_count = list_touches(&all, threads, &access->window);
    access->fresh_count = list_touches(&fresh, threads, &access->fresh);
    rs_tally_free(&all);
    rs_tally_free(&fresh);
}

/* 0 if the sample has no such subject. */
static uint32_t subject_key(const rs_sample *sample, rs_subject subject) {
    switch (subject) {
    case RS_BY_FIELD:
        return sample->field ? (uint32_t)sample->class_name << 16 | sample->field : 0;
    case RS_BY_CLASS:
        return sample->class_name;
    default:
        return is_placed(sample) ? sample->region + 1U : 0;
    }
}

void rs_summarise_hot(const rs_window *window, const rs_names *names, rs_subject subject, rs_hot_list *list) {
    rs_tally subjects = {0};
    for (uint32_t i = 0; i < window->count; i++) {
        uint32_t key = subject_key(&window->samples[i], subject);
        if (key)
            rs_tally_add(&subjects, key, &window->samples[i]);
    }

    rs_count *top[RS_HOT_SPOTS];
    rs_users *users[RS_HOT_SPOTS];
    list->count = subjects.failed ? 0 : rs_tally_top(&subjects, top, RS_HOT_SPOTS);
    for (uint32_t i = 0; i < list->count; i++) {
        const rs_sample *sample = top[i]->first;
        list->spots[i] =
            (rs_hot_spot){.class_name = subject == RS_BY_REGION ? NULL : names->texts[sample->class_name],
                          .field = subject == RS_BY_FIELD ? names->texts[sample->field] : NULL,
                          .region = sample->region,
                          .samples = top[i]->samples,
                          .writes = top[i]->writes};
        users[i] = &list->spots[i].users;
        top[i]->note = i + 1;
    }

    rs_tally by_user = {0};
    for (uint32_t i = 0; i < window->count; i++) {
        uint32_t key = subject_key(&window->samples[i], subject);
        const rs_count *count = key ? rs_tally_find(&subjects, key) : NULL;
        if (count && count->note)
            rs_tally_add_users(&by_user, count->note - 1, &window->samples[i]);
    }
    rs_tally_list_users(&by_user, names, users);
    rs_tally_free(&by_user);
    rs_tally_free(&subjects);
}
