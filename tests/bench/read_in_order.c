/* Usage: read_in_order MIB THREADS. Prints the milliseconds in which that many threads read that much memory
 * once, from start to end: what a marker would take if it never had to wait for a reference. */
#include "os/clock.h"
#include "os/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_THREADS = 64, RUNS = 5, LINE_WORDS = 8 };

typedef struct part {
    const uint64_t *words;
    size_t count;
    uint64_t sum;
} part;

static void *read_part(void *argument) {
    part *own = argument;
    uint64_t sum = 0;
    for (size_t i = 0; i < own->count; i += LINE_WORDS)
        sum += own->words[i];
    own->sum = sum;
    return NULL;
}

static uint64_t time_one_reading(const uint64_t *words, size_t count, size_t threads) {
    pthread_t ids[MOST_THREADS];
    part parts[MOST_THREADS];
    uint64_t began = rs_now_ns();
    for (size_t i = 0; i < threads; i++) {
        parts[i] = (part){words + count / threads * i, count / threads, 0};
        if (pthread_create(&ids[i], NULL, read_part, &parts[i]) != 0)
            abort();
    }
    for (size_t i = 0; i < threads; i++)
        pthread_join(ids[i], NULL);
    return rs_now_ns() - began;
}

int main(int count, char **arguments) {
    size_t bytes = count == 3 ? (strtoul(arguments[1], NULL, 10) + 1) << 20 : 0;
    size_t threads = count == 3 ? strtoul(arguments[2], NULL, 10) : 0;
    uint64_t *words = bytes && threads && threads <= MOST_THREADS ? rs_reserve(bytes) : NULL;
    if (!words)
        return 2;
    memset(words, 1, bytes);
    uint64_t least = UINT64_MAX;
    for (int run = 0; run < RUNS; run++) {
        uint64_t taken = time_one_reading(words, bytes / sizeof *words, threads);
        least = taken < least ? taken : least;
    }
    printf("%.1f\n", (double)least / RS_MS);
    return 0;
}
