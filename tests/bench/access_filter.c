/* What a toggle of the thread filter costs beside three atomic bitmaps: on one thread, and on two threads
 * with adjacent ids, each on a CPU of its own. */
#include "os/clock.h"
#include "snapshot/common.h"
#include "threads/filter.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#define FIRST_TID 4710
#define RUNS 21
#define RUN_NS (40 * RS_MS)
#define BATCH 10000

static _Alignas(64) _Atomic uint64_t bitmap[RS_FILTER_CHUNK / 64];
static rs_filter filter;
static pthread_barrier_t start_line;

static uint32_t unchanged(uint32_t id) {
    return id;
}

static uint32_t bytes_swapped(uint32_t id) {
    return __builtin_bswap16((uint16_t)id);
}

/* The id is read anew for each operation, so that the remap stays inside the loop. */
#define BITMAP_BATCH(name, remap)                                            \
    static void name(const volatile uint32_t *tid) {                         \
        for (int i = 0; i < BATCH; i += 2) {                                 \
            uint32_t bit = remap(*tid);                                      \
            atomic_fetch_or(&bitmap[bit / 64], UINT64_C(1) << bit % 64);     \
            bit = remap(*tid);                                               \
            atomic_fetch_and(&bitmap[bit / 64], ~(UINT64_C(1) << bit % 64)); \
        }                                                                    \
    }

BITMAP_BATCH(plain_batch, unchanged)
BITMAP_BATCH(swapped_batch, bytes_swapped)
BITMAP_BATCH(reversed_batch, rs_filter_remap)

static void filter_batch(const volatile uint32_t *tid) {
    for (int i = 0; i < BATCH; i += 2) {
        rs_filter_add(&filter, (int32_t)*tid);
        rs_filter_remove(&filter, (int32_t)*tid);
    }
}

static const struct {
    const char *name;
    void (*batch)(const volatile uint32_t *tid);
} sets[] = {{"atomic bitmap", plain_batch},
            {"atomic bitmap, byte swap", swapped_batch},
            {"atomic bitmap, 16-bit reversal", reversed_batch},
            {"the filter: bytes, 16-bit reversal", filter_batch}};

typedef struct toggler {
    pthread_t thread;
    size_t set;
    uint32_t tid;
    double per_ns;
} toggler;

/* Both run for the same time, not the same count, so that neither finishes alone. */
static void *toggle(void *argument) {
    toggler *self = argument;
    volatile uint32_t tid = self->tid;
    pthread_barrier_wait(&start_line);
    uint64_t began = rs_now_ns();
    uint64_t elapsed = 0;
    uint64_t toggles = 0;
    for (; elapsed < RUN_NS; elapsed = rs_now_ns() - began) {
        sets[self->set].batch(&tid);
        toggles += BATCH;
    }
    self->per_ns = (double)toggles / (double)elapsed;
    return NULL;
}

static double toggle_ns(size_t set, unsigned threads, const cpu_set_t cpus[2]) {
    toggler togglers[2];
    pthread_barrier_init(&start_line, NULL, threads);
    for (unsigned i = 0; i < threads; i++) {
        togglers[i] = (toggler){.set = set, .tid = FIRST_TID + i};
        pthread_attr_t attributes;
        if (pthread_attr_init(&attributes) ||
            pthread_attr_setaffinity_np(&attributes, sizeof *cpus, &cpus[i]) ||
            pthread_create(&togglers[i].thread, &attributes, toggle, &togglers[i]))
            abort();
        pthread_attr_destroy(&attributes);
    }
    double per_ns = 0;
    for (unsigned i = 0; i < threads; i++) {
        pthread_join(togglers[i].thread, NULL);
        per_ns += togglers[i].per_ns;
    }
    pthread_barrier_destroy(&start_line);
    return threads / per_ns;
}

static bool find_two_cpus(cpu_set_t cpus[2]) {
    cpu_set_t allowed;
    unsigned found = 0;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return false;
    for (size_t cpu = 0; cpu < CPU_SETSIZE && found < 2; cpu++) {
        if (CPU_ISSET(cpu, &allowed)) {
            CPU_ZERO(&cpus[found]);
            CPU_SET(cpu, &cpus[found]);
            found++;
        }
    }
    return found == 2;
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double runs[RUNS]) {
    qsort(runs, RUNS, sizeof *runs, rising);
    return runs[RUNS / 2];
}

int main(void) {
    cpu_set_t cpus[2];
    if (!find_two_cpus(cpus) || !rs_filter_open(&filter)) {
        (void)fputs("this benchmark needs two CPUs, and address space for the filter\n", stderr);
        return 1;
    }
    double times[RS_COUNT(sets)][2][RUNS];
    for (int run = 0; run < RUNS; run++) {
        for (size_t set = 0; set < RS_COUNT(sets); set++) {
            times[set][0][run] = toggle_ns(set, 1, cpus);
            times[set][1][run] = toggle_ns(set, 2, cpus);
        }
    }
    puts("| ns a toggle | one thread | two threads | two / one (target 1.2) | times as fast as the bitmap "
         "(target 10) |\n"
         "| --- | --- | --- | --- | --- |");
    for (size_t set = 0; set < RS_COUNT(sets); set++) {
        double one = median(times[set][0]);
        double two = median(times[set][1]);
        printf("| %s | %.2f | %.2f | %.2f | %.1f |\n", sets[set].name, one, two, two / one,
               median(times[0][1]) / two);
    }
    return 0;
}
