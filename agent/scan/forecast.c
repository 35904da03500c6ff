#include "scan/forecast.h"

/* First guesses, in nanoseconds: for a byte of small objects, and for a thread. */
#define BYTE_NS 0.5
#define THREAD_NS 5e3
#define THREAD_REVOKING_NS 50e3
#define THREAD_WITH_ROOTS_NS 300e3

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

uint64_t rs_forecast_overhead(const rs_forecast *forecast, const rs_load *load) {
    double each = forecast->thread_ns[load->with_roots];
    if (each == 0)
        each = load->with_roots ? THREAD_WITH_ROOTS_NS : load->revokes_locks ? THREAD_REVOKING_NS : THREAD_NS;
    return (uint64_t)(each * (load->threads + BASE_THREADS));
}

uint64_t rs_forecast_pause(const rs_forecast *forecast, const rs_load *load) {
    double each = forecast->byte_ns == 0 ? BYTE_NS : forecast->byte_ns;
    return rs_forecast_overhead(forecast, load) + (uint64_t)(each * load->bytes / speed_of(load->workers));
}

void rs_forecast_learn(rs_forecast *forecast, const rs_load *load, uint64_t stall_ns, uint64_t marking_ns) {
    forecast->thread_ns[load->with_roots] = (double)(stall_ns - marking_ns) / (load->threads + BASE_THREADS);
    forecast->byte_ns = (double)marking_ns * speed_of(load->workers) / load->bytes;
}

void rs_forecast_learn_limit(rs_forecast *forecast, const rs_load *load, uint64_t stall_ns,
                             uint64_t marking_ns, uint64_t marked_bytes) {
    double before = forecast->byte_ns == 0 ? BYTE_NS : forecast->byte_ns;
    /* The rest takes as long a byte as the part that was done, within bounds: the first steps are the
     * slowest. */
    double parts = marked_bytes ? load->bytes / (double)marked_bytes : 0;
    parts = parts < 1.5 ? 1.5 : parts > 8 ? 8 : parts;
    rs_forecast_learn(forecast, load, stall_ns, marking_ns);
    forecast->byte_ns *= parts;
    if (forecast->byte_ns < before)
        forecast->byte_ns = before;
}

void rs_forecast_fade(rs_forecast *forecast) {
    if (forecast->byte_ns > BYTE_NS)
        forecast->byte_ns += (BYTE_NS - forecast->byte_ns) / 4;
    forecast->thread_ns[false] *= 0.75;
}
