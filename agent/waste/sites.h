/* The fields by which waste is summed. A site stands for all the paths that end in the same fields. */
#pragma once

#include "mark/mark.h"

/* RS_NO_SITE is for what lies behind no field, or behind one that there was no room for. */
enum { RS_WHOLE_HEAP, RS_NO_SITE, RS_FIRST_SITE, RS_MAX_SITES = 1 << 15 };

typedef struct rs_site {
    uint32_t field; /* the nearest outside the JDK; without one, the nearest of all */
    uint32_t via;   /* the nearest of all if that is another; else 0 */
} rs_site;

typedef struct rs_sites {
    _Atomic uint16_t of_path[RS_MAX_PATHS]; /* 0 until it is asked for */
    rs_site list[RS_MAX_SITES];
    uint32_t count;
    bool overflowed;
    rs_index numbers; /* by field and via */
    rs_index origins; /* by class: whether it is the JDK's */
    pthread_mutex_t lock;
} rs_sites;

/* For zeroed ones. */
void rs_sites_open(rs_sites *sites);
void rs_sites_close(rs_sites *sites);

uint16_t rs_sites_learn(rs_sites *sites, rs_mark *mark, uint32_t path);

/* On any worker, for a label of the first pass. */
static inline uint16_t rs_site_of(rs_sites *sites, rs_mark *mark, uint32_t label) {
    uint16_t site = atomic_load_explicit(&sites->of_path[label / 2], memory_order_relaxed);
    return site ? site : rs_sites_learn(sites, mark, label / 2);
}
