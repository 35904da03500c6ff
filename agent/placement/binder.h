/* apply=threads: binds threads to their groups' domains, and gives them their CPUs back.
 * A thread whose affinity is neither the process's nor what the binder gave it is the application's. */
#pragma once

#include "os/topology.h"
#include "snapshot/snapshot.h"

#include <stdatomic.h>

typedef struct rs_binding {
    int32_t tid;
    uint8_t given;  /* a domain, or RS_NO_PLACE */
    uint8_t wanted; /* differs while the change is pending */
} rs_binding;

/* Starts zeroed. */
typedef struct rs_binder {
    const rs_topology *topology;
    const rs_allowed *allowed;
    rs_binding *bindings; /* by rising tid */
    uint32_t count;
    uint64_t paid_ns;           /* the time up to which the rate has been used */
    uint64_t used;              /* a bit for each domain that a thread has been bound to */
    uint64_t contested;         /* and for each whose exact CPUs the application gave to a thread itself */
    _Atomic uint64_t inherited; /* used and not contested; a set bit publishes topology and allowed */
} rs_binder;

/* Sets pinned, which has a flag for each thread, for the sampled ones whose affinity is the application's. */
void rs_binder_survey(rs_binder *binder, const rs_threads *threads, const rs_access *access, bool *pinned);

/* Makes the snapshot's grouping the pending work. False if that changes nothing. */
bool rs_binder_take(rs_binder *binder, const rs_snapshot *snapshot);

/* Binds as many threads as the rate allows by now. */
void rs_binder_work(rs_binder *binder, rs_applied *applied, uint64_t now_ns);

/* On a thread that has just started: frees it of a binding that it inherited from its parent. */
void rs_binder_free_child(const rs_binder *binder);

/* Undoes every binding that the application has not replaced since. */
void rs_binder_release(rs_binder *binder, rs_applied *applied);
