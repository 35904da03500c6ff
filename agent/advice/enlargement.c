#include "advice/enlargement.h"

#include "advice/trend.h"

#include <math.h>

/* An enlargement multiplies the bytes by this at least, and the objects by about one. */
#define LEAST_FACTOR 1.25
#define MOST_OBJECT_FACTOR 1.1
#define STRAY_OBJECTS 4
/* The pace that is assumed after a single enlargement: this share of the heap a second. */
#define ASSUMED_PACE 0.003
/* An array that doubles lasts twice as long as the one before, at an even pace. */
#define PATIENCE 2.5

/* The last point before an end that follows an enlargement, none of which has been undone; or 0. */
static uint32_t enlargement_before(const rs_series *bytes, const rs_series *objects, uint32_t end,
                                   double error) {
    for (uint32_t i = end; i-- > 1;) {
        double before = bytes->bytes[i - 1];
        if (before > bytes->bytes[i] + error)
            break;
        if (before > 0 && bytes->bytes[i] > fmax(LEAST_FACTOR * before, before + error) &&
            objects->bytes[i] > 0 &&
            objects->bytes[i] <= MOST_OBJECT_FACTOR * objects->bytes[i - 1] + STRAY_OBJECTS)
            return i;
    }
    return 0;
}

rs_trend rs_enlargement_trend(const rs_series *bytes, const rs_series *objects, double now, double heap_bytes,
                              double noise_bytes) {
    const double *at = bytes->seconds;
    uint32_t last = enlargement_before(bytes, objects, bytes->count, 2 * noise_bytes);
    if (!last || rs_recurs(bytes, at[0]))
        return (rs_trend){.state = RS_TREND_STEADY};
    double rest = now - at[last];
    double assumed_rest = (bytes->bytes[last] - bytes->bytes[last - 1]) / (ASSUMED_PACE * heap_bytes);
    uint32_t previous = enlargement_before(bytes, objects, last, 2 * noise_bytes);
    if (previous && rest < fmax(assumed_rest, PATIENCE * (at[last] - at[previous - 1]))) {
        double since = at[previous - 1];
        double span = at[bytes->count - 1] - since;
        double gain = rs_series_gain(bytes, since);
        if (span >= RS_TREND_SECONDS && gain / span * RS_HORIZON_SECONDS > heap_bytes)
            return (rs_trend){.state = RS_TREND_RISING,
                              .since = since,
                              .span = span,
                              .points = bytes->count - (previous - 1),
                              .bytes = gain,
                              .bytes_per_s = gain / span};
    }
    return (rs_trend){.state = rest < assumed_rest ? RS_TREND_UNKNOWN : RS_TREND_STEADY};
}
