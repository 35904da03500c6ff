/* Replays recorded tables through the planner, and compares policy=auto with each fixed policy and with a
 * lower bound. A table's lines are "SLICE THREAD REGION SAMPLES"; thread N runs on node N modulo their count.
 */
#include "../unit/advice_world.h"
#include "advice/cost.h"
#include "advice/policy.h"

#include <libgen.h>
#include <math.h>

#define WINDOW_SLICES 6
#define MOST_LINES 200000
#define DUAL_STEPS 2000

typedef struct line {
    uint32_t slice, thread, region, samples;
} line;

typedef struct totals {
    double fixed[RS_POLICY_COUNT];
    double automatic;
    double bound;
    double samples;
} totals;

static line lines[MOST_LINES];
static uint32_t line_count;

static bool load(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char text[128];
    for (line_count = 0; line_count < MOST_LINES && fgets(text, sizeof text, file);) {
        char *next = text;
        uint32_t fields[4];
        for (size_t i = 0; i < RS_COUNT(fields); i++)
            fields[i] = (uint32_t)strtoul(next, &next, 10);
        lines[line_count++] = (line){fields[0], fields[1], fields[2], fields[3]};
    }
    return fclose(file) == 0 && line_count > 0;
}

/* Makes the slices from first up to end the window, and the last of them the fresh samples. */
static void set_window(world *w, uint32_t first, uint32_t end) {
    world_clear(w);
    uint32_t older = 0;
    for (const line *at = lines; at < lines + line_count; at++) {
        if (at->slice < first || at->slice >= end)
            continue;
        world_touch(w, at->thread, world_cpu(w, at->thread % w->topology.domain_count), at->region,
                    at->samples);
        older += at->slice + 1 < end;
    }
    w->snapshot.access.fresh += older;
    w->snapshot.access.fresh_count = w->snapshot.access.window_count - older;
    w->snapshot.access.span_ns = (end - first) * RS_SECOND;
}

/* Each region takes the node that is cheapest at these prices for load. Returns their cost; sets loads. */
static double cheapest_at(const rs_demand *demand, const double *prices, double *loads) {
    const rs_topology *topology = demand->topology;
    double sum = 0;
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        double least = INFINITY;
        uint32_t best = 0;
        for (uint32_t to = 0; demand->totals[region] && to < topology->node_count; to++) {
            double cost = prices[to] * demand->totals[region];
            cost += to == rs_demand_present(demand, region) ? 0 : RS_MOVE_CHARGE;
            for (uint32_t from = 0; from < topology->node_count; from++)
                cost += rs_demand_row(demand, region)[from] * (double)topology->distance[from][to] /
                        RS_LOCAL_DISTANCE;
            best = cost < least ? to : best;
            least = fmin(cost, least);
        }
        sum += demand->totals[region] ? least : 0;
        loads[best] += demand->totals[region] / (double)demand->total;
    }
    return sum / (double)demand->total;
}

/* Placing with hindsight, and regions split at will, is a min-cost flow with a convex cost for load.
 * Its Lagrangian dual is a lower bound at any prices; gradient steps find nearly the best. */
static double lower_bound(const rs_demand *demand) {
    uint32_t nodes = demand->topology->node_count;
    double offset = rs_load_weight(demand->topology) / (nodes - 1);
    double slope = 2 * offset * nodes;
    double prices[RS_MAX_NODES] = {0};
    double bound = 0;
    for (int step = 0; step < DUAL_STEPS; step++) {
        double loads[RS_MAX_NODES] = {0};
        double value = cheapest_at(demand, prices, loads) - offset;
        for (uint32_t node = 0; node < nodes; node++) {
            value -= prices[node] * prices[node] / (2 * slope);
            prices[node] += (slope * loads[node] - prices[node]) / (step + 1);
        }
        bound = fmax(bound, value);
    }
    return bound;
}

/* Scores what was planned at the end of a window on the whole of the next. */
static void judge(world *w, uint32_t now, totals *sum) {
    const rs_demand *past = &w->placement->demand;
    rs_demand next;
    set_window(w, now, now + WINDOW_SLICES);
    if (!rs_demand_init(&next, past->topology, past->heap, past->pages, past->lean))
        abort();
    rs_demand_add(&next, w->touches, w->snapshot.access.window_count);
    double samples = (double)next.total;
    if (next.total) {
        for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++) {
            uint8_t plan[RS_MAX_REGIONS];
            rs_policy_plan(policy, past, plan);
            sum->fixed[policy] += samples * rs_plan_score(&next, plan, samples).cost;
        }
        sum->automatic += samples * rs_plan_score(&next, w->placement->plan, samples).cost;
        sum->bound += samples * lower_bound(&next);
        sum->samples += samples;
    }
    rs_demand_free(&next);
}

static void replay(const char *name, const char *tree, bool scattered) {
    uint32_t regions = 0;
    for (uint32_t i = 0; i < line_count; i++)
        regions = lines[i].region >= regions ? lines[i].region + 1 : regions;
    world *w = world_new(tree, regions);
    w->placement->window_ns = WINDOW_SLICES * RS_SECOND;
    uint64_t seed = 7;
    for (uint32_t region = 0; region < regions; region++)
        world_pages(w, region, scattered ? world_random(&seed, w->topology.node_count) : 0);

    totals sum = {0};
    for (uint32_t now = 1; now + WINDOW_SLICES <= lines[line_count - 1].slice + 1; now++) {
        set_window(w, now > WINDOW_SLICES ? now - WINDOW_SLICES : 0, now);
        w->snapshot.now_ns += RS_SECOND;
        rs_planner_step(w->planner, &w->snapshot);
        if (now >= WINDOW_SLICES)
            judge(w, now, &sum);
    }
    rs_policy best = 0;
    for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++)
        best = sum.fixed[policy] < sum.fixed[best] ? policy : best;
    printf("| %s | %u | %s | %.3f | %.3f | %s | %.3f | %.3f |\n", name, w->topology.node_count,
           scattered ? "scattered" : "node 0", sum.fixed[RS_POLICY_LOCAL] / sum.samples,
           sum.automatic / sum.samples, rs_policy_name(best), sum.automatic / sum.fixed[best],
           sum.automatic / sum.bound);
    world_free(w);
}

int main(int count, char **paths) {
    static const char *const trees[] = {"two-nodes", "four-nodes"};
    puts("| table | nodes | pages start on | local | auto | best fixed | auto / best (target 1.05) "
         "| auto / bound (target 1.10) |\n| --- | --- | --- | --- | --- | --- | --- | --- |");
    for (int i = 1; i < count; i++) {
        if (!load(paths[i])) {
            (void)fprintf(stderr, "cannot read a table from %s\n", paths[i]);
            return 1;
        }
        char *name = basename(paths[i]);
        name[strcspn(name, ".")] = '\0';
        for (size_t tree = 0; tree < 2 * RS_COUNT(trees); tree++)
            replay(name, trees[tree / 2], tree % 2);
    }
    return 0;
}
