/* Arrays get their room before they use it. A buffer that fills evenly so looks steady, but for the moments
 * at which it is copied to a larger one, and those come ever more seldom. Pure. */
#pragma once

#include "advice/series.h"

/* What a holder's latest enlargements say at a time: unknown after one and rising after more, for as long as
 * the new room may last; otherwise steady. The two series have the same times. */
rs_trend rs_enlargement_trend(const rs_series *bytes, const rs_series *objects, double now, double heap_bytes,
                              double noise_bytes);
