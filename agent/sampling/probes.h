/* When sample=auto looks closer at sharing. At a low rate threads are seldom sampled together, so there are
 * no pairs; but a written line that turns up in one thread after another makes its class a suspect. A probe
 * then samples at the full rate until the pairs settle the matter. Probes take a bounded share of the time.
 * Pure; times are in milliseconds, on the samples' clock. */
#pragma once

#include "sampling/window.h"

typedef struct rs_suspect {
    uint32_t hints;      /* contested samples, from first_hint on */
    uint32_t first_hint; /* as a count of all sparse samples */
    uint32_t pairs;      /* since its last rest began */
    uint32_t rest_began_ms, rest_ms;
} rs_suspect;

/* A zeroed one suspects nothing. It holds names, so it must be cleared when they are pruned. */
typedef struct rs_probes {
    uint32_t window_ms; /* the caller keeps this up to date */
    uint32_t sparse_samples;
    uint32_t dense_samples; /* since paid_ms */
    uint32_t debt_ms;       /* rises while a probe runs, and is paid off slowly */
    uint32_t paid_ms;       /* when it was last brought up to date */
    bool running;
    bool at_full_rate; /* what the last step returned */
    rs_name probed;
    uint32_t spent_ms;                 /* on it */
    rs_suspect suspects[RS_MAX_NAMES]; /* by class; 0 for those that are not known */
} rs_probes;

/* Makes it as good as zeroed, without touching the pages of suspects that never were. */
void rs_probes_clear(rs_probes *probes);

/* Takes every sample, after rs_pair_up. It may start a probe. */
void rs_probes_note(rs_probes *probes, const rs_sample *sample);

/* Ends a probe that has done its work, or is getting nowhere. Returns whether one runs now. */
bool rs_probes_step(rs_probes *probes, uint32_t now_ms);
