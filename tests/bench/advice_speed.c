/* How long one digest's deciding takes for 4,096 regions, 8 nodes and 1,000 threads. */
#include "../unit/advice_world.h"

#define RUNS 41
#define MEDIAN 20
#define TEAMS 16
#define DEFAULT_INTERVAL_MS 100.0

static int rising(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Each thread works in its team's regions, and one sample in eight lands anywhere. Half of the regions
 * are thinly sampled, so that their references are read. */
static void fill(world *w, uint32_t cells_per_thread) {
    uint64_t seed = 1;
    uint32_t team_regions = RS_MAX_REGIONS / 2 / TEAMS;
    for (uint32_t thread = 0; thread < WORLD_THREADS; thread++) {
        for (uint32_t cell = 0; cell < cells_per_thread; cell++) {
            uint32_t team = thread % TEAMS;
            bool stray = !world_random(&seed, 8);
            uint32_t region = stray ? world_random(&seed, RS_MAX_REGIONS)
                                    : team * team_regions + world_random(&seed, team_regions);
            uint32_t domain = world_random(&seed, 4) ? team % 5 : world_random(&seed, 8);
            world_touch(w, thread, world_cpu(w, domain), region, stray ? 1 : 1 + world_random(&seed, 8));
        }
    }
    for (uint32_t region = 0; region < RS_MAX_REGIONS; region++)
        world_pages(w, region, world_random(&seed, 8));
    world_sort(w);
}

/* Every region is pointed into by 128 others. */
static rs_references references(void) {
    enum { SOURCES = 128 };
    static uint32_t row_start[RS_MAX_REGIONS + 1];
    static uint8_t cells[RS_MAX_REGIONS * SOURCES * 2];
    memset(cells, RS_MAX_REGIONS / SOURCES - 1, sizeof cells);
    for (uint32_t row = 0; row <= RS_MAX_REGIONS; row++)
        row_start[row] = row * SOURCES * 2;
    return (rs_references){.row_start = row_start, .cells = cells};
}

static void measure(uint32_t cells_per_thread) {
    world *w = world_new("eight-nodes", RS_MAX_REGIONS);
    fill(w, cells_per_thread);
    w->snapshot.scan.references = references();
    uint64_t times[2][RUNS];
    for (int trial_ends = 0; trial_ends < 2; trial_ends++) {
        for (int run = 0; run < RUNS; run++) {
            w->placement->window_ns = 60 * RS_SECOND;
            w->snapshot.access.fresh_count = w->snapshot.access.window_count / (trial_ends ? 1 : 60);
            uint64_t start = rs_thread_cpu_ns();
            world_decide(w);
            times[trial_ends][run] = rs_thread_cpu_ns() - start;
        }
        qsort(times[trial_ends], RUNS, sizeof times[0][0], rising);
    }
    double usual = (double)times[0][MEDIAN] / 1e6;
    double longest = (double)times[1][MEDIAN] / 1e6;
    printf("| %u | %llu | %.2f ms | %.2f ms | %.3f |\n", w->snapshot.access.window_count,
           (unsigned long long)w->snapshot.access.samples, usual, longest, longest / DEFAULT_INTERVAL_MS);
    world_free(w);
}

int main(void) {
    puts("| thread x region x CPU cells | samples | a pass | a pass that ends a trial | of the interval "
         "(target 0.1) |\n"
         "| --- | --- | --- | --- | --- |");
    measure(30);
    measure(100);
    measure(250);
    return 0;
}
