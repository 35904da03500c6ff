#include "scan/forecast.h"

#include <math.h>

/* First guesses, in nanoseconds: for a byte of small objects, for a thread, and for a frame. */
#define BYTE_NS 0.5
#define THREAD_NS 5e3
#define THREAD_REVOKING_NS 50e3
#define THREAD_WITH_ROOTS_NS 100e3
#define FRAME_NS 100.0
#define FRAME_IN_JVM_NS 6e3
#define HOLDERS_FACTOR 4.5

/* The JVM keeps a map of the registers for each frame that it goes through. */
#define FRAME_BYTES 5120

/* One scan raises a forecast by no more than this. */
#define MOST_RISE 3.0
/* A forecast above the first guess may forbid the very scans that would correct it, so it falls back to that
 * guess, by half in this time. */
#define HALF_LIFE_NS 600e9

/* Every JVM has a few MiB of classes and a few threads, whatever its application does. */
#define BASE_BYTES 8e6
#define BASE_THREADS 20

/* Eden is mostly dead, and a humongous object is mostly an array of numbers. */
static double weight_of(uint8_t kind) {
    if (kind == RS_KIND_EDEN || kind == RS_KIND_YOUNG)
        return 0.2;
    return kind == RS_KIND_HUMONGOUS ? 0.1 : 1;
}

double rs_weighted_bytes(const rs_heap *heap) {
    double bytes = BASE_BYTES;
    for (uint32_t i = 0; i < heap->count; i++)
        bytes += (double)heap->regions[i].used * weight_of(heap->regions[i].kind);
    return bytes;
}

/* Memory does not get faster with each worker. */
static double speed_of(uint32_t workers) {
    return workers <= 4 ? 0.2 + 0.8 * workers : 1.4 + 0.5 * workers;
}

static double factor_of(const rs_lesson *lesson, uint64_t now_ns) {
    if (lesson->factor <= 1)
        return lesson->factor > 0 ? lesson->factor : 1;
    return 1 + (lesson->factor - 1) * pow(0.5, (double)(now_ns - lesson->learned_ns) / HALF_LIFE_NS);
}

static bool jvm_walks_frames(const rs_load *load) {
    return load->with_roots || load->revokes_locks;
}

static double guess_overhead(const rs_load *load) {
    double thread = load->with_roots      ? THREAD_WITH_ROOTS_NS
                    : load->revokes_locks ? THREAD_REVOKING_NS
                                          : THREAD_NS;
    return thread * (load->threads + BASE_THREADS) +
           (jvm_walks_frames(load) ? FRAME_IN_JVM_NS * (double)load->frames : 0);
}

static double guess_marking(const rs_load *load) {
    return (load->with_holders ? HOLDERS_FACTOR : 1) *
           (BYTE_NS * load->bytes / speed_of(load->workers) + FRAME_NS * (double)load->frames);
}

static double marking_factor(const rs_forecast *forecast, const rs_load *load) {
    const rs_lesson *own = &forecast->marking[load->with_holders];
    return factor_of(own->factor > 0 ? own : &forecast->marking[!load->with_holders], load->now_ns);
}

uint64_t rs_forecast_overhead(const rs_forecast *forecast, const rs_load *load) {
    return (uint64_t)(factor_of(&forecast->overhead[load->with_roots], load->now_ns) * guess_overhead(load));
}

uint64_t rs_forecast_pause(const rs_forecast *forecast, const rs_load *load) {
    return rs_forecast_overhead(forecast, load) +
           (uint64_t)(marking_factor(forecast, load) * guess_marking(load));
}

uint64_t rs_forecast_jvm_bytes(const rs_load *load) {
    return jvm_walks_frames(load) ? load->frames * FRAME_BYTES : 0;
}

static void learn(rs_lesson *lesson, double expected, double factor, uint64_t now_ns) {
    bool outlier = factor > MOST_RISE * expected && !lesson->doubted;
    *lesson = (rs_lesson){outlier ? MOST_RISE * expected : factor, outlier, now_ns};
}

void rs_forecast_learn(rs_forecast *forecast, const rs_load *load, uint64_t stall_ns, uint64_t marking_ns) {
    rs_lesson *overhead = &forecast->overhead[load->with_roots];
    if (stall_ns > marking_ns)
        learn(overhead, factor_of(overhead, load->now_ns),
              (double)(stall_ns - marking_ns) / guess_overhead(load), load->now_ns);
    if (marking_ns)
        learn(&forecast->marking[load->with_holders], marking_factor(forecast, load),
              (double)marking_ns / guess_marking(load), load->now_ns);
}

uint64_t rs_whole_marking_ns(const rs_load *load, uint64_t marking_ns, uint64_t marked_bytes) {
    /* The rest takes as long a byte as the part that was done, within bounds: the first steps are the
     * slowest. */
    double parts = marked_bytes ? load->bytes / (double)marked_bytes : 0;
    return (uint64_t)((double)marking_ns * (parts < 1.5 ? 1.5 : parts > 8 ? 8 : parts));
}
