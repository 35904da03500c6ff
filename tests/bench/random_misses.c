/* The machine's limit for a marker: reads of random cache lines a second, each prefetched well ahead.
 * Usage: random_misses MEGABYTES THREADS. The memory has ordinary pages, as a Java heap does by default. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LINE = 64, AHEAD = 32, READS = 20000000, MAX_THREADS = 256 };

static unsigned char *memory;
static uint64_t lines;

/* The argument holds a seed, and takes the sum so that the reads cannot be left out. */
static void *read_lines(void *argument) {
    uint64_t *result = argument;
    uint64_t state = *result;
    uint64_t sum = 0;
    uint64_t pending[AHEAD] = {0};
    for (uint64_t i = 0; i < READS; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        uint64_t offset = ((state >> 32) * lines >> 32) * LINE;
        __builtin_prefetch(memory + offset);
        sum += memory[pending[i % AHEAD]];
        pending[i % AHEAD] = offset;
    }
    *result = sum;
    return NULL;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    size_t bytes = argc == 3 ? strtoul(argv[1], NULL, 10) << 20 : 0;
    size_t count = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
    if (bytes == 0 || count == 0 || count > MAX_THREADS) {
        (void)fprintf(stderr, "usage: random_misses MEGABYTES THREADS\n");
        return 2;
    }
    memory = malloc(bytes);
    if (!memory)
        return 1;
    memset(memory, 1, bytes);
    lines = bytes / LINE;

    pthread_t threads[MAX_THREADS];
    static uint64_t results[MAX_THREADS];
    double start = seconds();
    for (size_t i = 0; i < count; i++) {
        results[i] = i + 1;
        if (pthread_create(&threads[i], NULL, read_lines, &results[i]) != 0)
            return 1;
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%.0f\n", (double)count * READS / (seconds() - start));
    return 0;
}
