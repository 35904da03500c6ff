#include "memory/trends.h"

#include "advice/resources.h"
#include "advice/trend.h"

#include <math.h>

#define MIB (1024.0 * 1024)
#define ANY_ROOM (1024 * 1024 * MIB)
#define RECENT_SECONDS 60.0
/* The compilers take tens of mebibytes from malloc while they work, and glibc keeps much of it. */
#define MALLOC_NOISE (12 * MIB)
#define MALLOC_NOISE_SHARE 0.005
#define NOISE (4 * MIB)

/* A machine may have so much to spare that no rise would ever take a share of it. A leak is therefore judged
 * against at most this much room, or what was in use when the history began if that is more. */
static const struct {
    double noise, most_room;
} SCALES[RS_RESOURCES] = {[RS_RESOURCE_CONTAINER] = {MALLOC_NOISE, ANY_ROOM},
                          [RS_RESOURCE_DIRECT] = {NOISE, ANY_ROOM},
                          [RS_RESOURCE_METASPACE] = {NOISE / 2, 512 * MIB},
                          [RS_RESOURCE_THREADS] = {32, 1000},
                          [RS_RESOURCE_NATIVE] = {MALLOC_NOISE, 256 * MIB}};

/* A large JVM has more compiler threads and arenas, and its figures are renewed in larger steps. */
static double scaled(const rs_memory *memory, double noise) {
    return noise < MALLOC_NOISE ? noise : fmax(noise, MALLOC_NOISE_SHARE * (double)memory->resident_bytes);
}

static void follow_part(rs_memory *memory, rs_part which, double seconds) {
    rs_memory_part *part = &memory->parts[which];
    rs_series_add(&part->series, seconds, (double)part->resident_bytes);
    bool from_malloc = which == RS_PART_MALLOC || which == RS_PART_OTHER;
    double room = fmax(
        0, (double)(part->limit_bytes >= 0 ? part->limit_bytes - part->resident_bytes : memory->spare_bytes));
    part->trend = part->resident_bytes < 0
                      ? (rs_trend){0}
                      : rs_trend_of(&part->series, room, scaled(memory, from_malloc ? MALLOC_NOISE : NOISE),
                                    &part->trend);
    part->growth_bytes_per_s =
        part->trend.state >= RS_TREND_RISING ? part->trend.bytes_per_s
        : part->resident_bytes < 0 || seconds - part->series.seconds[0] < RS_TREND_SECONDS
            ? NAN
            : rs_series_slope(&part->series, seconds - RECENT_SECONDS);
}

static void follow_resource(rs_memory *memory, rs_resource which, double seconds) {
    rs_watched *watched = &memory->resources[which];
    double used = (double)watched->gauge.used;
    if (which == RS_RESOURCE_CONTAINER && used >= 0)
        used = fmax(0, used + (double)memory->heap_to_come_bytes);
    if (used < 0) {
        *watched = (rs_watched){.gauge = watched->gauge};
        return;
    }
    rs_series_add(&watched->series, seconds, used);
    double room =
        fmin(rs_room_of(memory, which).amount, fmax(SCALES[which].most_room, watched->series.bytes[0]));
    watched->trend =
        rs_trend_of(&watched->series, room, scaled(memory, SCALES[which].noise), &watched->trend);
}

void rs_memory_add_point(rs_memory *memory, double seconds) {
    for (rs_part part = 0; part <= RS_PART_OTHER; part++)
        follow_part(memory, part, seconds);
    for (rs_resource resource = 0; resource <= RS_RESOURCE_NATIVE; resource++)
        follow_resource(memory, resource, seconds);
}

bool rs_memory_is_steady(const rs_memory *memory) {
    for (rs_resource resource = 0; resource <= RS_RESOURCE_NATIVE; resource++) {
        const rs_watched *watched = &memory->resources[resource];
        if (watched->gauge.used >= 0 && watched->trend.state != RS_TREND_STEADY)
            return false;
    }
    return true;
}
